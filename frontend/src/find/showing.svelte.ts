/** Marks the finder's matches in the rows that are drawn, and scrolls to its target. */

import { untrack } from 'svelte';
import type { Attachment } from 'svelte/attachments';
import { finder } from './finder.svelte';
import { patternOf, rangesIn } from './matches';

const MAX_MARKS = 1000;
const MARGIN = 40;
/** Rows move as those around them are measured, so the target is followed until it has rested this long. */
const RESTING_FRAMES = 4;
const MAX_FRAMES = 60;

function findTarget(scroller: HTMLElement): { row: Element | null; range?: Range } {
  const { target } = finder;
  const row = target && scroller.querySelector(`[data-entry="${target.entry}"]`);
  const pattern = finder.isOpen && patternOf(finder.query);
  const ranges = row && pattern ? rangesIn(row, pattern) : [];
  return { row, range: ranges[target?.nth ?? 0] ?? ranges.at(-1) };
}

export const markMatches: Attachment<HTMLElement> = (scroller) => {
  const pattern = finder.isOpen && patternOf(finder.query);
  if (!pattern || !CSS.highlights) return;
  const mark = () => {
    const ranges = [...scroller.querySelectorAll('[data-entry]')].flatMap((row) => rangesIn(row, pattern));
    const { range } = findTarget(scroller);
    const others = ranges.filter((other) => other.startContainer !== range?.startContainer || other.startOffset !== range.startOffset);
    CSS.highlights.set('match', new Highlight(...others.slice(0, MAX_MARKS)));
    CSS.highlights.set('target', new Highlight(...(range ? [range] : [])));
  };
  mark();
  const changes = new MutationObserver(mark);
  changes.observe(scroller, { subtree: true, childList: true, characterData: true });
  return () => {
    changes.disconnect();
    CSS.highlights.clear();
  };
};

/** The target's row has to be kept mounted. `leaveEnd` is called before each scroll. */
export function showTarget(leaveEnd: () => void): Attachment<HTMLElement> {
  return (scroller) => {
    if (!finder.target) return;
    let [frames, rested, request] = [0, 0, 0];
    const follow = () => {
      const { row, range } = findTarget(scroller);
      const [spot, view] = [(range ?? row)?.getBoundingClientRect(), scroller.getBoundingClientRect()];
      const before = scroller.scrollTop;
      if (spot && (spot.top < view.top + MARGIN || spot.top > view.bottom - 2 * MARGIN)) {
        leaveEnd();
        scroller.scrollTop += spot.top - view.top - view.height / 3;
      }
      if (range) showAcross(range);
      rested = spot && scroller.scrollTop === before ? rested + 1 : 0;
      if (rested < RESTING_FRAMES && ++frames < MAX_FRAMES) request = requestAnimationFrame(follow);
    };
    untrack(follow);
    return () => cancelAnimationFrame(request);
  };
}

/** Code and tables scroll sideways by themselves. */
function showAcross(range: Range): void {
  const box = range.startContainer.parentElement?.closest('pre, .table');
  if (!box) return;
  const [spot, view] = [range.getBoundingClientRect(), box.getBoundingClientRect()];
  if (spot.left < view.left || spot.right > view.right) box.scrollLeft += spot.left - view.left - MARGIN;
}
