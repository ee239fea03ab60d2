<script lang="ts" module>
  import { ArrowLeft, ChevronLeft, ChevronRight, PanelLeft, PanelRight, type IconNode } from 'lucide';

  /** These point along the line, and turn with it. */
  const DIRECTIONAL = new Set([ArrowLeft, ChevronLeft, ChevronRight, PanelLeft, PanelRight]);
</script>

<script lang="ts">
  let { icon, size = 16 }: { icon: IconNode; size?: number } = $props();
</script>

<svg class={{ directional: DIRECTIONAL.has(icon) }} width={size} height={size} viewBox="0 0 24 24" aria-hidden="true">
  {#each icon as [tag, attributes] (attributes)}
    <svelte:element this={tag} xmlns="http://www.w3.org/2000/svg" {...attributes} />
  {/each}
</svg>

<style>
  svg {
    flex: none;
    fill: none;
    stroke: currentcolor;
    stroke-linecap: round;
    stroke-linejoin: round;
    /* WebKit would zoom a length twice. */
    stroke-width: 7.9%;
  }
</style>
