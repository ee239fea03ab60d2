<script lang="ts">
  import { X } from 'lucide';
  import { onMount } from 'svelte';
  import { draggable } from '../controls/drag';
  import IconButton from '../controls/IconButton.svelte';
  import { t } from '../i18n';
  import { focusComposer } from '../state/navigation';
  import { screen } from '../state/screen.svelte';
  import { Recording } from './recording.svelte';
  import { inspector, type Tab } from './state.svelte';
  import Timeline from './Timeline.svelte';
  import ViewTabs from './ViewTabs.svelte';

  const TABS: Tab[] = ['traffic', 'checks', 'console', 'csp', 'data', 'try'];
  const LEAST_WIDTH = 340;

  const recording = new Recording();
  onMount(() => recording.start());

  let panel: HTMLElement;
  let width = $state(420);
  const divider = draggable(() => {
    const from = panel.offsetWidth;
    const towardsChat = getComputedStyle(panel).direction === 'rtl' ? 1 : -1;
    return (x) => (width = Math.max(LEAST_WIDTH, from + towardsChat * x));
  });

  function close() {
    inspector.toggle();
    if (!screen.settings) focusComposer();
  }
</script>

<section class={['panel small', { stacked: screen.narrow.current }]} style:--width="{width}px" aria-label={t('inspector.title')} bind:this={panel}>
  {#if !screen.narrow.current}
    <div class="divider" role="separator" tabindex="0" aria-orientation="vertical" aria-label={t('inspector.divider')} aria-valuenow={width} {@attach divider}></div>
  {/if}
  <header class="row">
    <nav class="row grow" aria-label={t('inspector.sections')} {@attach (nav) => nav.querySelector<HTMLElement>('[aria-current]')?.focus()}>
      {#each TABS as tab (tab)}
        <button type="button" aria-current={tab === inspector.tab ? 'page' : undefined} onclick={() => (inspector.tab = tab)}>
          {t(`inspector.tab.${tab}`)}
        </button>
      {/each}
    </nav>
    <IconButton icon={X} label={t('inspector.close')} onclick={close} />
  </header>
  {#if recording.started}
    <!-- Both stay, so that filters and the inspected view outlast a change of tab. -->
    <div class="part" hidden={inspector.tab !== 'traffic'}><Timeline {recording} /></div>
    <div class="part" hidden={inspector.tab === 'traffic'}><ViewTabs {recording} /></div>
  {/if}
</section>

<style>
  .panel {
    position: relative;
    display: flex;
    flex: none;
    flex-direction: column;
    inline-size: min(var(--width), 100vw - 600px);
    min-inline-size: 300px;
    border-inline-start: var(--outline);
  }

  .stacked {
    flex: 0 0 45%;
    inline-size: auto;
    min-block-size: 0;
    border-block-start: var(--outline);
    border-inline-start: 0;
  }

  .divider {
    position: absolute;
    z-index: 1;
    inset-block: 0;
    inset-inline-start: -3px;
    inline-size: 7px;
    outline-offset: -2px;
    cursor: col-resize;
    touch-action: none;
  }

  header {
    flex: none;
    min-block-size: 44px;
    padding-inline: 14px 8px;
    border-block-end: var(--line);
  }

  nav {
    align-items: stretch;
    align-self: stretch;
    flex-wrap: wrap;
    gap: 0 2px;
    margin-inline-start: -6px;
  }

  nav button {
    flex: none;
    min-block-size: 28px;
    padding-inline: 6px;
    border-block: 2px solid transparent;
    outline-offset: -2px;
    color: var(--color-text-tertiary);
    font-weight: var(--font-weight-medium);
  }

  nav button:hover,
  nav [aria-current] {
    color: var(--color-text-primary);
  }

  nav [aria-current] {
    border-block-end-color: currentcolor;
  }

  .part:not([hidden]) {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-block-size: 0;
  }
</style>
