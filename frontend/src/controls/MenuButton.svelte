<script lang="ts">
  import { Ellipsis } from 'lucide';
  import { screen, type MenuItem } from '../state/screen.svelte';
  import IconButton from './IconButton.svelte';

  let { label, items }: { label: string; items: MenuItem[] } = $props();
  const id = $props.id();
</script>

<IconButton
  {id}
  {label}
  icon={Ellipsis}
  aria-haspopup="menu"
  aria-expanded={screen.popup?.anchor.id === id}
  onclick={({ currentTarget }) => screen.togglePopup({ type: 'menu', anchor: currentTarget, label, items })}
/>
