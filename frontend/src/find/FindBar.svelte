<script lang="ts">
  import { ChevronDown, ChevronUp, X } from 'lucide';
  import IconButton from '../controls/IconButton.svelte';
  import { isComposing } from '../controls/keys';
  import { t } from '../i18n';
  import { mirror } from '../state/mirror.svelte';
  import { focusComposer } from '../state/navigation';
  import { FIND_ID, finder } from './finder.svelte';
  import { matchesIn, patternOf } from './matches';

  const MAX_QUERY = 200;

  const pattern = $derived(patternOf(finder.query));
  const matches = $derived(pattern ? matchesIn(mirror.rows?.map(({ entry }) => entry) ?? [], pattern) : []);
  const index = $derived(matches.findIndex(({ entry, nth }) => entry === finder.target?.entry && nth === finder.target.nth));

  /** With none chosen yet, either way begins at the latest. A copy, so that the only match is shown anew. */
  function step(direction: 1 | -1) {
    const match = matches.at(index < 0 ? -1 : (index + direction) % matches.length);
    finder.target = match ? { ...match } : null;
  }

  function oninput({ currentTarget }: { currentTarget: HTMLInputElement }) {
    finder.query = currentTarget.value;
    finder.target = matches.at(-1) ?? null;
  }

  function close() {
    finder.close();
    focusComposer();
  }

  function onkeydown(event: KeyboardEvent) {
    if (isComposing(event)) return;
    if (event.key === 'Escape') close();
    // A chat is read back from its end, so Enter goes to earlier matches.
    else if (event.key === 'Enter' && event.target instanceof HTMLInputElement) step(event.shiftKey ? 1 : -1);
    else return;
    event.preventDefault();
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_element_interactions (the keys of its controls) -->
<div class="bar" role="search" aria-label={t('find.title')} {onkeydown}>
  <div class="column row">
    <input id={FIND_ID} class="input" dir="auto" maxlength={MAX_QUERY} aria-label={t('find.title')} placeholder={t('find.title')} value={finder.query} {oninput} />
    <span class="count small muted" role="status">
      {#if matches.length > 0}{t('find.place', { place: index + 1, count: matches.length })}{:else if pattern}{t('find.none')}{/if}
    </span>
    <IconButton icon={ChevronUp} label={t('find.previous')} disabled={matches.length === 0} onclick={() => step(-1)} />
    <IconButton icon={ChevronDown} label={t('find.next')} disabled={matches.length === 0} onclick={() => step(1)} />
    <IconButton icon={X} label={t('find.close')} onclick={close} />
  </div>
</div>

<style>
  .bar {
    flex: none;
    padding-block: 6px;
    border-block-end: var(--line);
  }

  .row {
    gap: 2px;
  }

  .count {
    flex: none;
    min-inline-size: 84px;
    padding-inline: 6px;
    font-variant-numeric: tabular-nums;
    text-align: end;
  }

  :global(::highlight(match)) {
    background-color: #fbe38a;
    color: #1f2023;
  }

  :global(::highlight(target)) {
    background-color: #ff9f43;
    color: #1f2023;
  }
</style>
