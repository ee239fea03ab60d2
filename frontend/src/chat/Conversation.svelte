<!-- What is on the stage while a chat is open. -->
<script lang="ts">
  import { mirror } from '../state/mirror.svelte';
  import Transcript from '../transcript/Transcript.svelte';
  import FullscreenView from '../views/FullscreenView.svelte';
  import PipView from '../views/PipView.svelte';

  let { chat }: { chat: number } = $props();
  const floating = $derived([...mirror.views.values()].filter(({ position }) => position === 'fullscreen' || position === 'pip'));
</script>

{#if mirror.rows?.length}
  <div class={['beneath', { covered: floating.some(({ position }) => position === 'fullscreen') }]}>
    <Transcript {chat} rows={mirror.rows} />
  </div>
{/if}
{#each floating as view (view.id)}
  {#if view.position === 'pip'}<PipView {view} />{:else}<FullscreenView {view} />{/if}
{/each}

<style>
  .beneath {
    position: absolute;
    inset: 0;
  }

  /* Unlike removing it, this keeps its scroll position. */
  .covered {
    visibility: hidden;
  }
</style>
