<script lang="ts">
  import { ArrowDown } from 'lucide';
  import { untrack } from 'svelte';
  import { Virtualizer } from 'virtua/svelte';
  import IconButton from '../controls/IconButton.svelte';
  import { finder } from '../find/finder.svelte';
  import { markMatches, showTarget } from '../find/showing.svelte';
  import { t } from '../i18n';
  import SummaryRow from '../models/SummaryRow.svelte';
  import { expectView } from '../state/actions';
  import { mirror, type Row } from '../state/mirror.svelte';
  import { questionsHere } from '../state/navigation';
  import { Layer } from '../surfaces/geometry';
  import { cover } from '../surfaces/placement';
  import ActivityLine from './ActivityLine.svelte';
  import CallRow from './CallRow.svelte';
  import { Follower } from './follow.svelte';
  import MessageRow from './MessageRow.svelte';
  import ReplyRow from './ReplyRow.svelte';
  import { revising } from './revising.svelte';
  import RowActions from './RowActions.svelte';

  /** More than the distance at which a view wakes. */
  const BUFFER = 400;
  const TOP_MARGIN = 10;
  const FAR_FROM_END = 160;

  let { chat, rows }: { chat: number; rows: Row[] } = $props();

  const follower = new Follower();
  const idle = $derived(mirror.activity(chat).type === 'idle');
  let scroller = $state<HTMLElement>();
  let farFromEnd = $state(false);
  let focusedRow = $state<number | null>(null);

  // What the user has just sent or opened is brought into sight.
  const latestOwn = $derived(
    rows.findLast((row) => {
      const { body } = untrack(() => row.entry);
      return body.kind === 'message' || (body.kind === 'call' && body.caller === 'user');
    }),
  );
  // A new transcript is at its end already, unless it was opened at a search hit.
  const opened = untrack(() => latestOwn?.id);
  $effect(() => {
    const row = latestOwn;
    untrack(() => row && row.entry.createdAt >= revising.switchedAt && row.id !== opened && follower.resume());
  });

  const question = $derived(questionsHere()[0]?.id);
  $effect.pre(() => {
    void question;
    follower.expectShift();
  });

  // A reply that broke off may be followed by the calls that it had begun.
  const lastSaid = $derived(rows.findLastIndex((row) => untrack(() => row.entry.body.kind !== 'call' || row.entry.body.caller === 'user')));

  const targetRow = $derived(finder.target ? rows.findLastIndex(({ id }) => id === finder.target?.entry) : -1);
  // A change of version can leave fewer rows.
  const keepMounted = $derived([focusedRow ?? -1, targetRow].filter((index) => index >= 0 && index < rows.length));

  function measure() {
    if (scroller) farFromEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight > FAR_FROM_END;
  }

  const hasSleepingView = $derived([...mirror.views.values()].some(({ phase, collapsed }) => phase.type === 'asleep' && !collapsed));

  function onscroll() {
    measure();
    if (!follower.following && hasSleepingView) expectView();
  }

  function holdStillFor({ target }: Event, selector: string) {
    if (idle && target instanceof Element && target.closest(selector)) follower.pause();
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_click_events_have_key_events, a11y_no_noninteractive_element_interactions (it scrolls, and only watches clicks) -->
<section
  class="transcript"
  aria-label={t('chat.transcript')}
  tabindex="0"
  data-clips-surfaces
  bind:this={scroller}
  onclickcapture={(event) => holdStillFor(event, '[aria-expanded]:not([aria-haspopup]), .versions')}
  onfocusin={(event) => holdStillFor(event, '[data-surface]')}
  {@attach follower.attach}
  {@attach markMatches}
  {@attach showTarget(() => follower.pause())}
>
  <div style:block-size="{TOP_MARGIN}px"></div>
  <Virtualizer
    data={rows}
    getKey={(row) => row.id}
    bufferSize={BUFFER}
    startMargin={TOP_MARGIN}
    {keepMounted}
    {onscroll}
    onresize={measure}
  >
    {#snippet children(row, index)}
      {const { body } = $derived(row.entry)}
      <div class="column" data-entry={row.id} onfocusin={() => (focusedRow = index)}>
        {#if body.kind === 'message'}
          <MessageRow {row} message={body} />
        {:else if body.kind === 'reply'}
          <ReplyRow {row} reply={body} latest={index === lastSaid} {idle} endsTurn={rows[index + 1]?.entry.body.kind !== 'call'} />
        {:else if body.kind === 'call'}
          <CallRow {row} call={body} />
        {:else}
          <SummaryRow {row} text={body.text} />
        {/if}
        <RowActions {chat} {rows} {row} {index} />
      </div>
    {/snippet}
  </Virtualizer>
  <div class="column"><ActivityLine {chat} last={rows.at(-1)?.entry.body} /></div>
</section>

{#if !follower.following && farFromEnd && questionsHere().length === 0}
  <div class="latest floating" {@attach cover(Layer.overPage)}>
    <IconButton icon={ArrowDown} label={t('chat.toLatest')} onclick={() => follower.resume()} />
  </div>
{/if}

<style>
  .transcript {
    block-size: 100%;
    overflow: hidden scroll;
    overflow-anchor: none;
    outline-offset: -2px;
  }

  /* Lines up with the composer, which has no scroll bar beside it. */
  .column {
    position: relative;
    inset-inline-start: 5px;
    display: flow-root;
    /* A row that measured nothing could fall out of the virtualiser’s range for good. */
    min-block-size: 1px;
    /* The virtualiser turns the pointer off during a scroll, which a stream never stops. */
    pointer-events: auto;
    inline-size: min(100% + 10px - 2 * var(--gutter), var(--column));
  }

  .latest {
    position: absolute;
    z-index: 1;
    display: flex;
    inset-block-end: 8px;
    inset-inline-start: calc(50% - 15px);
    box-shadow: var(--shadow-md);
  }
</style>
