<script lang="ts">
  import { X, type IconNode } from 'lucide';
  import { t } from '../i18n';
  import Icon from './Icon.svelte';

  interface Props {
    icon: IconNode;
    label: string;
    expanded?: boolean;
    ontoggle?: () => void;
    onremove?: () => void;
  }

  let { icon, label, expanded, ontoggle, onremove }: Props = $props();
</script>

{#snippet face()}<Icon {icon} size={13} /><bdi class="truncate">{label}</bdi>{/snippet}

<div class="chip">
  {#if ontoggle}
    <button type="button" class="face" aria-expanded={expanded} onclick={ontoggle}>{@render face()}</button>
  {:else}
    <span class="face">{@render face()}</span>
  {/if}
  {#if onremove}
    <button type="button" class="remove" aria-label={t('common.removeNamed', { name: label })} onclick={onremove}>
      <Icon icon={X} size={13} />
    </button>
  {/if}
</div>

<style>
  .chip {
    display: flex;
    max-inline-size: min(320px, 100%);
    border: var(--outline);
    border-radius: var(--border-radius-md);
    background: var(--color-background-primary);
    color: var(--color-text-secondary);
    font-size: var(--font-text-xs-size);
  }

  .chip > * {
    display: flex;
    align-items: center;
    gap: 6px;
    min-block-size: 24px;
    border-radius: var(--border-radius-sm);
  }

  .face {
    min-inline-size: 0;
    padding-inline: 8px;
  }

  .remove {
    flex: none;
    justify-content: center;
    inline-size: 24px;
    margin-inline-start: -4px;
  }

  button:hover {
    background: var(--color-background-tertiary);
  }
</style>
