<!-- A link from someone else's text. The host opens it; one that cannot be opened is plain text. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { host } from '../host/door';
  import { linkTarget } from '../markdown/text';
  import { attempt } from '../state/screen.svelte';

  let { href, children }: { href: string; children: Snippet } = $props();
  const url = $derived(linkTarget(href));

  function open(event: Event) {
    event.preventDefault();
    event.stopPropagation();
    if (url) attempt(host('open_link', { url }));
  }
</script>

<!-- With an `href`, the engine would look up or connect to the address on a hover or a press. -->
{#if url}
  <span class="link" role="link" tabindex="0" title={url} onclick={open} onkeydown={(event) => event.key === 'Enter' && open(event)}>
    {@render children()}
  </span>
{:else}
  {@render children()}
{/if}
