<script lang="ts" module>
  import type { Rect } from '../host/bindings';

  /** Where the user last left it. */
  let wanted = $state.raw<Rect | null>(null);
</script>

<script lang="ts">
  import { draggable } from '../controls/drag';
  import type { View } from '../host/bindings';
  import { t } from '../i18n';
  import { confine, Layer, resize } from '../surfaces/geometry';
  import { cover } from '../surfaces/placement';
  import ViewFrame from './ViewFrame.svelte';

  const USUAL = { width: 460, height: 360 };
  const LEAST = { width: 300, height: 180 };

  let { view }: { view: View } = $props();

  const area = $state({ width: 0, height: 0 });
  const rect = $derived(confine(wanted ?? { x: document.dir === 'rtl' ? 0 : area.width, y: 0, ...USUAL }, area));

  const mover = draggable(() => {
    const from = rect;
    return (x, y) => (wanted = confine({ ...from, x: from.x + x, y: from.y + y }, area));
  });

  function resizer(corner: 'left' | 'right') {
    return draggable(() => {
      const from = rect;
      return (x, y) => (wanted = resize(from, corner, { x, y }, LEAST, area));
    });
  }
</script>

<div class="area" bind:clientWidth={area.width} bind:clientHeight={area.height}>
  {#if area.width > 0}
    <div
      class="pip"
      style:left="{rect.x}px"
      style:top="{rect.y}px"
      style:width="{rect.width}px"
      style:height="{rect.height}px"
      {@attach cover(Layer.pip)}
    >
      <ViewFrame {view} {mover} />
      <div class="corner left" {@attach resizer('left')}></div>
      <button type="button" class="corner right" aria-label={t('view.resize')} title={t('view.resizeHint')} {@attach resizer('right')}></button>
    </div>
  {/if}
</div>

<style>
  .area {
    position: absolute;
    z-index: 2;
    inset: 10px 14px 8px;
    pointer-events: none;
  }

  .pip {
    position: absolute;
    display: flex;
    border-radius: var(--border-radius-lg);
    box-shadow: var(--shadow-lg);
    pointer-events: auto;
  }

  /* Room for the corners below the surface. */
  .pip > :global(.frame) {
    padding-block-end: 16px;
    overflow: clip;
  }

  .corner {
    position: absolute;
    bottom: 0;
    width: 32px;
    height: 24px;
    touch-action: none;
  }

  .corner::after {
    position: absolute;
    bottom: 4px;
    width: 8px;
    height: 8px;
    border: solid var(--color-border-primary);
    content: '';
  }

  .left {
    left: 0;
    cursor: nesw-resize;
  }

  .left::after {
    left: 4px;
    border-width: 0 0 2px 2px;
    border-bottom-left-radius: 8px;
  }

  .right {
    right: 0;
    cursor: nwse-resize;
  }

  .right::after {
    right: 4px;
    border-width: 0 2px 2px 0;
    border-bottom-right-radius: 8px;
  }
</style>
