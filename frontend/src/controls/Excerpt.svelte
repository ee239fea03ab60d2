<!-- A line of text with the words of a query marked. -->
<script lang="ts">
  import { patternOf } from '../find/matches';

  let { text, query }: { text: string; query: string } = $props();
  const words = $derived(query.split(/\s+/).flatMap((word) => patternOf(word)?.source ?? []));
  const parts = $derived(words.length > 0 ? text.split(new RegExp(`(${words.join('|')})`, 'iu')) : [text]);
</script>

<bdi class="truncate">{#each parts as part, index (index)}{#if index % 2}<mark>{part}</mark>{:else}{part}{/if}{/each}</bdi>

<style>
  mark {
    background: none;
    color: var(--color-text-primary);
    font-weight: var(--font-weight-semibold);
  }
</style>
