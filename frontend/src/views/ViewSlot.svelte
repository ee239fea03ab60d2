<!-- The space that a view's surface lies over. What is in it shows until the view is live. -->
<script lang="ts">
  import type { View } from '../host/bindings';
  import { host } from '../host/door';
  import { t } from '../i18n';
  import { Layer } from '../surfaces/geometry';
  import { enterSurface, onSlotFocus } from '../surfaces/input';
  import { cover, slot } from '../surfaces/placement';

  const LAYERS = { inline: Layer.page, pinned: Layer.page, fullscreen: Layer.overPage, pip: Layer.pip };

  let { view, title }: { view: View; title: string } = $props();

  // Each is derived by itself, so that other changes to the view neither re-attach the slot nor fetch the snapshot again.
  const id = $derived(view.id);
  const layer = $derived(LAYERS[view.position]);
  const live = $derived(view.phase.type === 'live');
  const surface = $derived(view.phase.type === 'asleep' ? null : view.surface);
  const pictured = $derived(view.hasSnapshot && !live);
  const snapshot = $derived(pictured ? host('snapshot', { view: id }).catch(() => null) : null);
  // A view that is loading is blank, so what stands in for it stays on top.
  const aboveSurface = $derived(layer === Layer.page && cover(Layer.overPage));

  function onkeydown(event: KeyboardEvent) {
    if (event.key === 'Enter' && surface !== null) enterSurface(surface);
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions (it hands the keyboard to the view) -->
<div
  class={['slot', { fills: view.position !== 'inline' }]}
  style:block-size={view.position === 'inline' ? `${view.height}px` : undefined}
  role="group"
  aria-label={t('view.content', { title })}
  aria-busy={!live}
  tabindex="0"
  data-surface={surface}
  onfocus={() => surface !== null && onSlotFocus(surface)}
  {onkeydown}
  {@attach slot({ view: id, surface, layer })}
>
  {#if !live}
    {#await snapshot then picture}
      {#if picture}
        <img src={picture} alt={t('view.snapshot', { title })} draggable="false" {@attach aboveSurface} />
      {:else}
        <p class="small muted" {@attach aboveSurface}>{t(view.phase.type === 'asleep' ? 'view.asleep' : 'view.loading')}</p>
      {/if}
    {/await}
  {/if}
</div>

<style>
  .slot {
    position: relative;
    display: grid;
    flex: none;
    place-items: center;
    overflow: hidden;
  }

  .fills {
    flex: 1;
    min-block-size: 0;
  }

  p {
    padding: 8px 14px;
  }

  img {
    position: absolute;
    inset: 0;
    inline-size: 100%;
    block-size: 100%;
    object-fit: cover;
    object-position: top left;
  }
</style>
