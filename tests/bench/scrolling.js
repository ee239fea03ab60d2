// Scrolling, as captures of the screen show it.
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { call, until } from '../support/index.js';
import { sum } from './figures.js';
import { atRest } from './screen.js';
import { probe } from './servers.js';

const SWEEPS = 10;
const NOTCHES = 3;
const SWEEP_MS = 600;
const VIEW_COLOUR = [255, 0, 255];
/** From the edge of a view to the border of its frame, which the shell draws. */
const FRAME_INSET = 5;

export const paragraphs = (count) => 'Pears ripen off the tree.\n\n'.repeat(count);

export async function longestPauseInScroll(app, rect) {
  let [scrolling, looked, changedAt, longest] = [true, app.screenshot(rect).colours(), null, 0];
  const wheel = app.wheel(rect, -60).finally(() => (scrolling = false));
  for (; scrolling; await sleep(2)) {
    const looks = app.screenshot(rect).colours();
    if (isDeepStrictEqual(looks, looked)) continue;
    longest = Math.max(longest, performance.now() - (changedAt ?? Infinity));
    [looked, changedAt] = [looks, performance.now()];
  }
  await wheel;
  if (changedAt === null) throw new Error('The transcript did not scroll.');
  return Math.max(longest, performance.now() - changedAt);
}

/** Where the longest stretch of `colour` in the column `x` ends. */
function endOfStretch(image, x, colour) {
  let [length, longest, end] = [0, 0, undefined];
  for (let y = image.y; y < image.y + image.height; y++) {
    length = image.pixel(x, y).every((part, index) => part === colour[index]) ? length + 1 : 0;
    if (length > longest) [longest, end] = [length, y];
  }
  return end;
}

/** For each capture in motion, how many of the shell's frames lie between the view and its slot, on either side. */
function framesApart(captures) {
  const drawn = [...new Set(captures.map(({ slot }) => slot))];
  const [first, last] = [captures[0], captures.at(-1)];
  if (drawn.length < 2) throw new Error('The transcript did not scroll.');
  if (last.view !== last.slot) throw new Error('The view did not come to rest on its slot.');
  return captures
    .filter((capture) => ![first, last].some((rest) => isDeepStrictEqual(capture, rest)))
    .map(({ view, slot }) => (view === slot ? 0 : 1 + drawn.filter((at) => (at - view) * (at - slot) < 0).length));
}

export async function measureTrailing(host, figures) {
  const { app } = host;
  await host.launch();
  await host.show([paragraphs(40), call(probe.tool, { trips: [], colour: VIEW_COLOUR })], { then: paragraphs(13) });
  await until('the view to show', () => app.screenshot().boundsOf(VIEW_COLOUR));
  await atRest(app);
  const view = app.screenshot().boundsOf(VIEW_COLOUR);
  const borderX = view.x - FRAME_INSET;
  const border = app.screenshot().pixel(borderX, view.y + view.height / 2);
  const strip = { x: borderX, y: view.y, width: FRAME_INSET + 1, height: 500 };
  function look() {
    const image = app.screenshot(strip);
    return { view: endOfStretch(image, view.x, VIEW_COLOUR), slot: endOfStretch(image, borderX, border) };
  }

  const rest = look();
  const all = [];
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    const captures = [];
    const wheel = app.wheel({ x: borderX - 20, y: view.y }, sweep % 2 ? NOTCHES : -NOTCHES);
    for (const end = performance.now() + SWEEP_MS; performance.now() < end; await sleep(2)) {
      const seen = look();
      // A capture can fall in the middle of a copy to the screen.
      if (isDeepStrictEqual(seen, look())) captures.push({ view: seen.view - rest.view, slot: seen.slot - rest.slot });
    }
    await wheel;
    const apart = framesApart(captures);
    figures.add('A view from its slot, at worst in a scroll', 'frames', Math.max(0, ...apart), { limit: 1 });
    all.push(...apart);
  }
  figures.add('The same, on average', 'frames', sum(all) / all.length);
  await host.quit();
}
