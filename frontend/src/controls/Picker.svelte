<!-- A search field over a list that is always open. -->
<script lang="ts">
  import { isComposing, stepInList } from './keys';
  import Options, { MAX_OPTIONS, type Option } from './Options.svelte';

  interface Props {
    label: string;
    placeholder: string;
    empty: string;
    find: (query: string) => Option[];
    /** For options that take time to find. */
    onquery?: (query: string) => void;
  }

  let { label, placeholder, empty, find, onquery }: Props = $props();
  const id = $props.id();
  let query = $state('');
  let active = $state(0);
  const options = $derived(find(query.trim()).slice(0, MAX_OPTIONS));

  function onkeydown(event: KeyboardEvent) {
    if (isComposing(event)) return;
    active = stepInList(event, active, options.length) ?? active;
    if (event.key !== 'Enter') return;
    event.preventDefault();
    options[active]?.choose();
  }
</script>

<div class="stack tight">
  <input
    class="input"
    role="combobox"
    aria-label={label}
    aria-expanded={options.length > 0}
    aria-controls={id}
    aria-activedescendant={options[active] && `${id}-${active}`}
    spellcheck="false"
    {placeholder}
    bind:value={query}
    oninput={({ currentTarget }) => ((active = 0), onquery?.(currentTarget.value.trim()))}
    {onkeydown}
    {@attach (input) => input.focus()}
  />
  {#if options.length > 0}<Options {id} {label} {options} {active} />{:else}<p class="small muted">{empty}</p>{/if}
</div>

<style>
  p {
    padding: 8px 10px;
  }
</style>
