<script lang="ts">
  import type { IconNode } from 'lucide';
  import type { HTMLButtonAttributes } from 'svelte/elements';
  import Icon from './Icon.svelte';

  interface Props extends HTMLButtonAttributes {
    label: string;
    icon?: IconNode;
    primary?: boolean;
    quiet?: boolean;
    danger?: boolean;
    compact?: boolean;
  }

  let { label, icon, primary, quiet, danger, compact, ...attributes }: Props = $props();
</script>

<button type="button" class={['button', { primary, quiet, danger, compact }]} {...attributes}>
  {#if icon}<Icon {icon} size={compact ? 14 : 16} />{/if}{label}
</button>
