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

  /** More than are in sight at the top of the list. */
  const FIRST_ROWS = 12;

  // The rest follow after a paint, as laying them out would hold up the answer to each key.
  let painted = $state.raw<Option[]>([]);
  $effect(() => {
    const next = options;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const frame = requestAnimationFrame(() => (timer = setTimeout(() => (painted = next))));
    return () => (cancelAnimationFrame(frame), clearTimeout(timer));
  });
  const rows = $derived(active < FIRST_ROWS ? [...options.slice(0, FIRST_ROWS), ...painted.slice(FIRST_ROWS, options.length)] : options);

  $effect(() => document.getElementById(`${id}-${active}`)?.parentElement?.scrollIntoView({ block: 'nearest' }));
</script>

<ul {id} role="listbox" aria-label={label} tabindex="-1">
  {#each rows as option, index (index)}
    <!-- The name alone is the option, and the rest of the row describes it. -->
    <li
      class={['option', { tagged: option.tag, quoting: option.excerpt }]}
      role="presentation"
      data-highlighted={index === active || undefined}
      onmousedown={(event) => event.preventDefault()}
      onclick={option.choose}
    >
      {#if option.icon}<span class="row muted icon"><Icon icon={option.icon} /></span>{/if}
      <span
        id="{id}-{index}"
        class="name truncate"
        role="option"
        dir="auto"
        aria-describedby="{id}-{index}-about{option.excerpt ? ` ${id}-${index}-excerpt` : ''}"
        aria-selected={index === active}
      >
        {option.name}
      </span>
      <span id="{id}-{index}-about" class="row grow small muted" aria-hidden="true">
        <bdi class="grow truncate">{option.description?.slice(0, 200)}</bdi>
        {#if option.tag}<bdi class="tag truncate">{option.tag}</bdi>{/if}
      </span>
      {#if option.excerpt}<span id="{id}-{index}-excerpt" class="excerpt row small muted" aria-hidden="true"><Excerpt {...option.excerpt} /></span>{/if}
    </li>
  {/each}
</ul>

<style>
  ul {
    max-block-size: min(300px, 45vh);
    overflow-y: auto;
  }

  /* A long name must not push out whose it is. */
  .tagged .name {
    max-inline-size: 70%;
  }

  .quoting {
    flex-wrap: wrap;
    row-gap: 0;
  }

  .quoting .name {
    max-inline-size: 55%;
  }

  .excerpt {
    inline-size: 100%;
    padding-inline-start: 24px;
  }

  /* It stands for the focus, which a tint alone shows too faintly. */
  [data-highlighted] {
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
