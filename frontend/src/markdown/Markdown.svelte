<script lang="ts">
  import type { Token } from 'marked';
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

  /** A long text is drawn in groups of blocks, so that a chunk touches only the last group. */
  const GROUP = 100;
  let earlier: Token[][] = [];
  const groups = $derived.by(() => {
    const next = Array.from({ length: Math.ceil(tokens.length / GROUP) }, (_, index) => {
      const isSettled = earlier[index]?.length === GROUP && earlier[index][GROUP - 1] === tokens[(index + 1) * GROUP - 1];
      return isSettled ? earlier[index] : tokens.slice(index * GROUP, (index + 1) * GROUP);
    });
    return (earlier = next);
  });
</script>

<div class="markdown">{#each groups as tokens, index (index)}{#if index === 0}<Tokens {tokens} />{:else}<div class="markdown"><Tokens {tokens} /></div>{/if}{/each}</div>
