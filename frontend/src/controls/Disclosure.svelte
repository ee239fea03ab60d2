<!-- A part that is not built until it is opened. -->
<script lang="ts">
  import { ChevronDown, ChevronRight } from 'lucide';
  import type { Snippet } from 'svelte';
  import Icon from './Icon.svelte';

  let { label, open = $bindable(false), children }: { label: string; open?: boolean; children: Snippet } = $props();
</script>

<div class="stack tight">
  <button type="button" class="row small" aria-expanded={open} onclick={() => (open = !open)}>
    <Icon icon={open ? ChevronDown : ChevronRight} size={14} />{label}
  </button>
  {#if open}{@render children()}{/if}
</div>

<style>
  button {
    align-self: start;
    gap: 4px;
    min-block-size: 24px;
    border-radius: var(--border-radius-xs);
    color: var(--color-text-secondary);
    font-weight: var(--font-weight-medium);
  }

  button:hover {
    color: var(--color-text-primary);
  }
</style>
