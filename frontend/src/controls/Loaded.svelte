<!-- Shows what a request gives, or that it is under way, or why it failed. -->
<script lang="ts" generics="Value">
  import type { Snippet } from 'svelte';
  import { problemOf } from '../host/door';
  import { t } from '../i18n';
  import Notice from './Notice.svelte';

  let { request, children }: { request: Promise<Value>; children: Snippet<[Value]> } = $props();

  // The last value stays while a newer request runs, so that a refresh keeps focus and scroll position.
  let outcome = $state.raw<{ value: Value } | { error: string } | null>(null);
  $effect(() => {
    let current = true;
    request.then(
      (value) => current && (outcome = { value }),
      (error) => current && (outcome = { error: problemOf(error).message }),
    );
    return () => (current = false);
  });
</script>

{#if !outcome}
  <p class="small muted" role="status">{t('common.loading')}</p>
{:else if 'error' in outcome}
  <Notice tone="danger" text={outcome.error} />
{:else}
  {@render children(outcome.value)}
{/if}
