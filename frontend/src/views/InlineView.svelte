<!-- A view's place in the transcript. -->
<script lang="ts">
  import Button from '../controls/Button.svelte';
  import Notice from '../controls/Notice.svelte';
  import type { View } from '../host/bindings';
  import { t } from '../i18n';
  import { inspector } from '../inspector/state.svelte';
  import { FRAME_INSET } from '../state/environment.svelte';
  import { mirror } from '../state/mirror.svelte';
  import { moveView } from './moving';
  import ViewFrame from './ViewFrame.svelte';

  let { view }: { view: View } = $props();
  const trial = $derived(inspector.shown === view.id ? inspector.trial : null);
</script>

<div style:max-inline-size={trial?.width ? `${trial.width + FRAME_INSET}px` : undefined}>
  {#if trial?.textOnly}
    {#await import('../inspector/TextOnly.svelte') then { default: TextOnly }}<TextOnly entry={view.id} />{/await}
  {:else if view.position === 'inline'}
    <ViewFrame {view} />
  {:else}
    <Notice tone="neutral" text={t(`view.at.${view.position}`, { title: mirror.toolTitle(view.server, view.tool) })}>
      <Button compact label={t('view.showHere')} onclick={() => moveView(view.id, 'inline')} />
    </Notice>
  {/if}
</div>

<style>
  div {
    padding-block-end: 8px;
  }
</style>
