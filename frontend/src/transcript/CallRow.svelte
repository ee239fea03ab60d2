<script lang="ts">
  import { ChevronDown, ChevronRight } from 'lucide';
  import Button from '../controls/Button.svelte';
  import Icon from '../controls/Icon.svelte';
  import Notice from '../controls/Notice.svelte';
  import Quoted from '../controls/Quoted.svelte';
  import type { Call, Resolution } from '../host/bindings';
  import { host } from '../host/door';
  import { formatDuration, t } from '../i18n';
  import { mirror, type Row } from '../state/mirror.svelte';
  import { attempt } from '../state/screen.svelte';
  import InlineView from '../views/InlineView.svelte';
  import { callStatus } from './call-status';
  import CallResult from './CallResult.svelte';

  let { row, call }: { row: Row; call: Call } = $props();

  const state = $derived(call.state);
  const status = $derived(callStatus(state));
  const searches = $derived(call.server === '' && call.tool === 'search_tools');
  const name = $derived(searches ? t('call.toolSearch') : call.tool);
  const view = $derived(mirror.views.get(row.id));
  const progress = $derived(state.type === 'running' ? state.progress : null);
  // With no view and no model to speak for it, the result is what the user came for.
  const unfolded = $derived(row.unfolded ?? (call.caller === 'user' && !view && state.type === 'done'));
  const values = $derived(unfolded ? JSON.stringify(call.arguments, null, 2) : '');

  function resolve(resolution: Resolution) {
    attempt(host('resolve_outcome', { entry: row.id, resolution }));
  }
</script>

<article class="stack tight" aria-label={call.server ? t('call.label', { tool: call.tool, server: call.server }) : name}>
  <button type="button" class="line row small" aria-expanded={unfolded} onclick={() => (row.unfolded = !unfolded)}>
    <span class="row toned fixed" data-tone={status.tone}><Icon icon={status.icon} size={14} /></span>
    <bdi class="strong truncate">{name}</bdi>
    <bdi class="muted truncate">{searches ? String(Object(call.arguments).query ?? '').slice(0, 200) : call.server}</bdi>
    <span class="fixed muted" aria-hidden="true">·</span>
    <span class={['fixed', status.tone === 'success' ? 'muted' : 'toned']} data-tone={status.tone}>
      {t(status.label)}
    </span>
    {#if call.durationMs !== null}<span class="fixed muted">{formatDuration(call.durationMs)}</span>{/if}
    <span class="row muted fixed"><Icon icon={unfolded ? ChevronDown : ChevronRight} size={14} /></span>
  </button>

  {#if progress}
    <div class="inset row small muted">
      {#if progress.total}<progress aria-label={t('call.progress')} value={progress.progress} max={progress.total}></progress>{/if}
      <bdi class="grow truncate">
        {progress.message ?? (progress.total ? t('call.steps', { done: progress.progress, total: progress.total }) : progress.progress)}
      </bdi>
    </div>
  {:else if state.type === 'refused' || state.type === 'failed'}
    <p class="inset small muted verbatim">{state.reason}</p>
  {:else if state.type === 'done' && state.isError && !unfolded}
    <p class="inset small muted truncate" dir="auto">{call.text.slice(0, 300)}</p>
  {:else if state.type === 'outcomeUnknown' && !state.resolution}
    <Notice tone="warning" text={t('call.unknownText', { server: call.server })} detail={state.reason}>
      <Button compact label={t('call.resolveHappened')} onclick={() => resolve('happened')} />
      <Button compact label={t('call.resolveDidNotHappen')} onclick={() => resolve('didNotHappen')} />
    </Notice>
  {/if}

  {#if unfolded}
    <div class="inset details stack">
      {#if values === '{}' || values === 'null'}
        <p class="caption">{t('call.noArguments')}</p>
      {:else}
        <Quoted label={t('call.arguments')} text={values} />
      {/if}
      <CallResult entry={row.id} {call} />
    </div>
  {/if}
  {#if view}<InlineView {view} />{/if}
</article>

<style>
  article {
    padding-block: 2px;
  }

  .line {
    align-self: start;
    max-inline-size: 100%;
    min-block-size: 28px;
    margin-inline: -6px;
    padding-inline: 6px;
    border-radius: var(--border-radius-md);
    color: var(--color-text-secondary);
  }

  .line:hover {
    background: var(--color-background-tertiary);
  }

  .fixed {
    flex: none;
  }

  .inset {
    margin-inline-start: 22px;
  }

  .details {
    padding-block-end: 8px;
  }

  progress {
    inline-size: 140px;
    block-size: 4px;
    overflow: hidden;
    border-radius: var(--border-radius-full);
    appearance: none;
  }

  progress::-webkit-progress-bar {
    background: var(--color-background-tertiary);
  }

  progress::-webkit-progress-value {
    background: var(--color-ring-info);
  }
</style>
