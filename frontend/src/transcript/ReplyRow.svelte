<script lang="ts">
  import { RotateCw } from 'lucide';
  import Button from '../controls/Button.svelte';
  import Disclosure from '../controls/Disclosure.svelte';
  import Notice from '../controls/Notice.svelte';
  import type { Reply } from '../host/bindings';
  import { host } from '../host/door';
  import { t } from '../i18n';
  import Markdown from '../markdown/Markdown.svelte';
  import Failure from '../models/Failure.svelte';
  import Reasoning from '../models/Reasoning.svelte';
  import { attemptWithModel } from '../state/actions';
  import type { Row } from '../state/mirror.svelte';

  let { row, reply, latest, idle, endsTurn }: { row: Row; reply: Reply; latest: boolean; idle: boolean; endsTurn: boolean } = $props();
  const state = $derived(reply.state);
  const hasText = $derived(/\S/.test(reply.text));
  const hasReasoning = $derived(/\S/.test(reply.reasoning));
  const remark = $derived(state.type === 'done' ? (endsTurn && !hasText ? 'empty' : null) : state.type === 'streaming' ? null : state.type);
</script>

{#snippet retry()}
  {#if latest && idle}
    <Button compact icon={RotateCw} label={t('reply.retry')} onclick={() => attemptWithModel(host('retry', { chat: row.entry.chat }))} />
  {/if}
{/snippet}

{#if hasText || hasReasoning || remark || reply.toolsLeftOut.length > 0}
  <article class="stack tight" aria-label={t('reply.label')} aria-busy={state.type === 'streaming'}>
    {#if reply.toolsLeftOut.length > 0}
      <Disclosure label={t('reply.toolsLeftOut', { count: reply.toolsLeftOut.length })}>
        <ul class="small muted">
          {#each reply.toolsLeftOut as { name, reason }, index (index)}<li class="verbatim"><code>{name}</code> {reason}</li>{/each}
        </ul>
      </Disclosure>
    {/if}
    {#if hasReasoning}<Reasoning {row} text={reply.reasoning} streaming={state.type === 'streaming' && !hasText} />{/if}
    {#if hasText}<Markdown text={reply.text} streaming={state.type === 'streaming'} />{/if}
    {#if state.type === 'failed'}
      <Failure reason={state.reason} cause={state.cause} model={reply.model} current={latest}>{@render retry()}</Failure>
    {:else if remark === 'interrupted' || remark === 'empty'}
      <Notice tone="neutral" text={t(`reply.${remark}`)}>{@render retry()}</Notice>
    {:else if remark}
      <p class="small muted">{t(`reply.${remark}`)}</p>
    {/if}
  </article>
{/if}

<style>
  article {
    padding-block: 6px;
  }
</style>
