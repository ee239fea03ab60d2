<!-- Moves between the ways that a chat went on after one entry. -->
<script lang="ts">
  import { ChevronLeft, ChevronRight } from 'lucide';
  import IconButton from '../controls/IconButton.svelte';
  import { host } from '../host/door';
  import { t } from '../i18n';
  import { mirror } from '../state/mirror.svelte';
  import { attempt } from '../state/screen.svelte';
  import { revising } from './revising.svelte';
  import { versionsAfter } from './turns';

  let { chat, after, shown }: { chat: number; after: number; shown: number } = $props();

  const versions = $derived(versionsAfter(mirror.branches, after, shown));
  const index = $derived(versions.indexOf(shown));
  const values = $derived({ place: index + 1, count: versions.length });
  const idle = $derived(mirror.activity(chat).type === 'idle');

  function switchTo(first: number | undefined) {
    if (first === undefined || !idle) return;
    [revising.wantsKeyboard, revising.switchedAt] = [first, Date.now()];
    attempt(host('switch_branch', { chat, first }));
  }

  function keepKeyboard(group: HTMLElement) {
    if (!revising.takeKeyboard(shown)) return;
    // A new row is hidden until it has been measured.
    requestAnimationFrame(() => requestAnimationFrame(() => group.querySelector<HTMLElement>(index === 0 ? 'button:last-child' : 'button')?.focus()));
  }
</script>

{#if versions.length > 1}
  <div class="versions row small muted" role="group" aria-label={t('branch.label', values)} {@attach keepKeyboard}>
    <IconButton icon={ChevronLeft} label={t('branch.previous')} aria-disabled={!idle || index === 0} onclick={() => switchTo(versions[index - 1])} />
    <span>{t('branch.place', values)}</span>
    <IconButton
      icon={ChevronRight}
      label={t('branch.next')}
      aria-disabled={!idle || index === versions.length - 1}
      onclick={() => switchTo(versions[index + 1])}
    />
  </div>
{/if}

<style>
  .versions {
    gap: 0;
    font-variant-numeric: tabular-nums;
  }

  .versions:dir(rtl) :global(svg) {
    scale: -1 1;
  }
</style>
