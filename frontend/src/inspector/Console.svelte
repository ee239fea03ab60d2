<script lang="ts">
  import type { Traffic, View } from '../host/bindings';
  import { t } from '../i18n';
  import FollowingList from './FollowingList.svelte';
  import { clockTime } from './wording';

  const TONES = new Map(Object.entries({ error: 'danger', blocked: 'danger', warn: 'warning', warning: 'warning' }));

  let { view, messages }: { view: View; messages: Traffic[] } = $props();
  const lines = $derived(messages.filter((message) => message.console));
  const wasRunning = $derived(view.phase.type === 'live' && !messages.some(({ label }) => label === 'ui/initialize'));
</script>

<FollowingList messages={lines} empty={t(wasRunning ? 'inspector.consoleMissed' : 'inspector.consoleEmpty')}>
  {#snippet row({ console: line, time })}
    <div class="line">
      <span class="badge" data-tone={TONES.get(line?.level ?? '')}>{line?.level}</span>
      <code class="grow verbatim" dir="ltr">{line?.text}</code>
      <time class="caption">{clockTime(time)}</time>
    </div>
  {/snippet}
</FollowingList>

<style>
  .line {
    display: flex;
    align-items: baseline;
    gap: 8px;
    padding: 5px 10px 5px 14px;
    border-block-end: var(--line);
  }

  time {
    font-weight: var(--font-weight-normal);
    font-variant-numeric: tabular-nums;
  }
</style>
