<script lang="ts">
  import { ArrowDownLeft, ArrowUpRight } from 'lucide';
  import Icon from '../controls/Icon.svelte';
  import type { Traffic } from '../host/bindings';
  import { formatBytes, formatDuration, t } from '../i18n';
  import { clockTime, describe } from './wording';

  const TONES = { model: 'info', server: 'success', view: 'warning' };

  let { message, current, onclick }: { message: Traffic; current: boolean; onclick: () => void } = $props();
</script>

<div class="option" data-highlighted={current || undefined}>
  <button type="button" class="overlay" aria-label={describe(message)} aria-current={current} {onclick}></button>
  <span class="row">
    <span class="way muted"><Icon icon={message.sent ? ArrowUpRight : ArrowDownLeft} size={14} /></span>
    <span class="badge" data-tone={TONES[message.channel]}>{t(`inspector.channel.${message.channel}`)}</span>
    <code class={['grow truncate', { toned: message.isError || message.isAnswer }]} data-tone={message.isError ? 'danger' : 'neutral'}>
      {message.label || t('inspector.unlabelled')}
    </code>
    {#if message.durationMs !== null}<span class="caption">{formatDuration(message.durationMs)}</span>{/if}
  </span>
  <span class="second row caption">
    <bdi class="peer truncate">{message.peer}</bdi>
    <code class="grow truncate" dir="ltr">{message.preview || formatBytes(message.bytes)}</code>
    <time>{clockTime(message.time)}</time>
  </span>
</div>

<style>
  .option {
    position: relative;
    flex-direction: column;
    align-items: stretch;
    gap: 2px;
    padding-inline: 12px 10px;
    border-radius: 0;
    border-block-end: var(--line);
  }

  .way {
    display: flex;
  }

  .second {
    padding-inline-start: 22px;
    font-weight: var(--font-weight-normal);
    font-variant-numeric: tabular-nums;
  }

  .peer {
    flex: none;
    max-inline-size: 30%;
  }
</style>
