<!-- The list under or over a text field that keeps the keyboard. Option `n` has the id `{id}-{n}`. -->
<script lang="ts" module>
  import type { IconNode } from 'lucide';

  export interface Option {
    name: string;
    icon?: IconNode;
    description?: string | null;
    /** Shown on a line of its own, with the words of the query marked. */
    excerpt?: { text: string; query: string };
    tag?: string;
    choose: () => void;
  }

  /** Typing narrows the list faster than anyone could read more. */
  export const MAX_OPTIONS = 100;
</script>

<script lang="ts">
  import Excerpt from './Excerpt.svelte';
  import Icon from './Icon.svelte';

  let { id, label, options, active }: { id: string; label: string; options: Option[]; active: number } = $props();

  $effect(() => document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: 'nearest' }));
</script>

<ul {id} role="listbox" aria-label={label} tabindex="-1">
  {#each options as option, index (index)}
    <!-- svelte-ignore a11y_click_events_have_key_events (the text field has the keys) -->
    <li
      id="{id}-{index}"
      class="option"
      role="option"
      aria-label={option.name}
      aria-describedby="{id}-{index}-about {id}-{index}-excerpt"
      aria-selected={index === active}
      onmousedown={(event) => event.preventDefault()}
      onclick={option.choose}
    >
      {#if option.icon}<span class="row muted icon"><Icon icon={option.icon} /></span>{/if}
      <bdi class="name truncate">{option.name}</bdi>
      <span id="{id}-{index}-about" class="row grow small muted">
        <bdi class="grow truncate">{option.description?.slice(0, 200)}</bdi>
        {#if option.tag}<bdi class="tag truncate">{option.tag}</bdi>{/if}
      </span>
      {#if option.excerpt}<span id="{id}-{index}-excerpt" class="excerpt row small muted"><Excerpt {...option.excerpt} /></span>{/if}
    </li>
  {/each}
</ul>

<style>
  ul {
    max-block-size: min(300px, 45vh);
    overflow-y: auto;
  }

  li:has(.excerpt) {
    flex-wrap: wrap;
    row-gap: 0;
  }

  li:has(.excerpt) .name {
    max-inline-size: 55%;
  }

  .excerpt {
    inline-size: 100%;
    padding-inline-start: 24px;
  }

  /* It stands for the focus, which a tint alone shows too faintly. */
  [aria-selected='true'] {
    outline: 1px solid var(--color-border-primary);
    outline-offset: -1px;
  }

  .icon {
    flex: none;
  }

  .name {
    flex: 0 1 auto;
  }

  .tag {
    max-inline-size: 140px;
  }
</style>
