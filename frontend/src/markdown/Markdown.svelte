<script lang="ts">
  import { untrack } from 'svelte';
  import { parse, StreamParser } from './blocks';
  import './markdown.css';
  import Tokens from './Tokens.svelte';

  let { text, streaming = false }: { text: string; streaming?: boolean } = $props();

  const stream = new StreamParser();
  // Chunks can come faster than frames.
  let painted = $state(untrack(() => text));
  $effect(() => {
    if (!streaming || painted === text) return;
    const frame = requestAnimationFrame(() => (painted = text));
    return () => cancelAnimationFrame(frame);
  });

  const tokens = $derived(streaming ? stream.parse(painted) : parse(text));
</script>

<div class="markdown"><Tokens {tokens} /></div>
