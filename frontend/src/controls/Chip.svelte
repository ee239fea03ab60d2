<script lang="ts">
  import { X, type IconNode } from 'lucide';
  import { t } from '../i18n';
  import Icon from './Icon.svelte';

  interface Props {
    icon: IconNode;
    /** Shown in place of the icon. */
    picture?: string;
    label: string;
    expanded?: boolean;
    ontoggle?: () => void;
    onremove?: () => void;
  }

  let { icon, picture, label, expanded, ontoggle, onremove }: Props = $props();
</script>

{#snippet face()}{#if picture}<img src={picture} alt="" />{:else}<Icon {icon} size={13} />{/if}<bdi class="truncate">{label}</bdi>{/snippet}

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

  img {
    flex: none;
    inline-size: 36px;
    block-size: 36px;
    margin-block: 3px;
    margin-inline-start: -5px;
    border-radius: var(--border-radius-xs);
    object-fit: cover;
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
