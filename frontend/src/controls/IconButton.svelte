<script lang="ts">
  import type { IconNode } from 'lucide';
  import type { HTMLButtonAttributes } from 'svelte/elements';
  import Icon from './Icon.svelte';

  let { icon, label, ...attributes }: { icon: IconNode; label: string } & HTMLButtonAttributes = $props();
</script>

<button type="button" class="button quiet square" aria-label={label} title={label} {...attributes}>
  <Icon {icon} />
</button>
