<script lang="ts">
  import { draggable } from '../controls/drag';
  import type { View } from '../host/bindings';
  import { t } from '../i18n';
  import { preferences } from '../state/preferences.svelte';
  import { screen } from '../state/screen.svelte';
  import ViewFrame from './ViewFrame.svelte';

  const LEAST_SHARE = 0.25;
  const MOST_SHARE = 0.7;

  let { view }: { view: View } = $props();
  let pane: HTMLElement;
  const share = preferences.pinnedShare;

  const divider = draggable(() => {
    const whole = pane.parentElement?.clientWidth ?? innerWidth;
    const from = pane.offsetWidth / whole;
    const towardsChat = getComputedStyle(pane).direction === 'rtl' ? 1 : -1;
    return (x) => (share.value = Math.min(MOST_SHARE, Math.max(LEAST_SHARE, from + (towardsChat * x) / whole)));
  });
</script>

<div class={['pinned', { stacked: screen.narrow.current }]} style:--share="{share.value * 100}%" data-clips-surfaces bind:this={pane}>
  {#if !screen.narrow.current}
    <div
      class="divider"
      role="separator"
      tabindex="0"
      aria-orientation="vertical"
      aria-label={t('view.divider')}
      aria-valuenow={Math.round(share.value * 100)}
      {@attach divider}
    ></div>
  {/if}
  <ViewFrame {view} />
</div>

<style>
  .pinned {
    display: flex;
    flex: none;
    inline-size: min(var(--share), 100% - 320px);
    padding-block: 10px 16px;
    padding-inline-end: 12px;
    overflow: clip;
  }

  .stacked {
    flex: 0 1 45%;
    inline-size: auto;
    min-block-size: 0;
    padding: 8px var(--gutter) 4px;
  }

  .divider {
    flex: none;
    inline-size: 10px;
    outline-offset: -2px;
    cursor: col-resize;
    touch-action: none;
  }

  .divider:hover {
    background: linear-gradient(var(--color-border-primary) 0 0) center / 3px 40px no-repeat;
  }
</style>
