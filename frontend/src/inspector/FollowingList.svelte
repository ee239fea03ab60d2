<!-- A long list that stays at its end until the reader scrolls away. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { VList, type VListHandle } from 'virtua/svelte';
  import type { Traffic } from '../host/bindings';

  const NEAR_END = 24;

  let { messages, empty, row }: { messages: Traffic[]; empty: string; row: Snippet<[Traffic]> } = $props();
  let list = $state<VListHandle>();
  /** Nothing while its tab is hidden. */
  let height = $state(0);
  let following = true;
  let lastOffset = 0;

  function onscroll(offset: number) {
    if (!list || list.getViewportSize() === 0) return;
    const atEnd = offset + list.getViewportSize() >= list.getScrollSize() - NEAR_END;
    following = atEnd || (following && offset >= lastOffset);
    lastOffset = offset;
  }

  $effect(() => {
    if (height > 0 && messages.length > 0 && following) list?.scrollToIndex(messages.length - 1, { align: 'end' });
  });
</script>

<div class="list" bind:clientHeight={height}>
  {#if messages.length > 0}
    <VList data={messages} getKey={({ id }) => id} {onscroll} bind:this={list}>
      {#snippet children(message)}{@render row(message)}{/snippet}
    </VList>
  {:else}
    <p class="empty">{empty}</p>
  {/if}
</div>

<style>
  .list {
    flex: 1 1 0;
    min-block-size: 0;
    overflow: hidden;
  }

  .empty {
    margin: 14px;
  }
</style>
