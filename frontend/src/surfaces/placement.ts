/** Native surfaces float above the page. This keeps each one on its slot, and out of the way of whatever covers it. */

import type { Attachment } from 'svelte/attachments';
import type { Rect } from '../host/bindings';
import { host, nativeWindow } from '../host/door';
import { attempt } from '../state/screen.svelte';
import { Layer, placements, visibleViews, type MeasuredCover, type MeasuredSlot } from './geometry';

interface Slot {
  view: number;
  surface: number | null;
  layer: number;
}

/** Views that only fly past in a long scroll should not wake. */
const SETTLE_MS = 80;

const slots = new Map<HTMLElement, Slot>();
const covers = new Map<HTMLElement, number>();
let curtains = 0;
let frame: 'idle' | 'requested' | 'rendering' = 'idle';
let lastVisible = '[]';
let settling: ReturnType<typeof setTimeout> | undefined;
let lastPlaced = '';
let placing = false;
let changedWhilePlacing = false;

const resizes = new ResizeObserver(update);
const mutations = new MutationObserver(schedule);

function rectOf(element: Element): Rect {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x, y, width, height };
}

/** The element that a slot scrolls in, or is otherwise confined to. */
export function clipperOf(slot: HTMLElement): HTMLElement {
  return slot.closest<HTMLElement>('[data-clips-surfaces]') ?? document.body;
}

function measure([element, slot]: [HTMLElement, Slot]): MeasuredSlot {
  const clipper = clipperOf(element);
  // The client size leaves out the scroll bar.
  const { x, y } = rectOf(clipper);
  const clip = { x: x + clipper.clientLeft, y, width: clipper.clientWidth, height: clipper.clientHeight };
  const cap = element.parentElement?.querySelector('[data-caps-surface]');
  return { ...slot, rect: rectOf(element), clip, ceiling: cap?.getBoundingClientRect().bottom ?? -Infinity };
}

function measureCover([element, layer]: [HTMLElement, number]): MeasuredCover {
  return { layer, rect: rectOf(element), radius: parseFloat(getComputedStyle(element).borderTopLeftRadius) || 0 };
}

function update(): void {
  // A virtualised row is invisible until it has been measured and put in its place.
  const laidOut = [...slots].filter(([element]) => getComputedStyle(element).visibility === 'visible').map(measure);
  reportVisible(laidOut);
  place(curtains > 0 ? [] : laidOut);
}

/** One command is in flight at a time, so that none overtakes another and none queues up. */
function place(measured: MeasuredSlot[]): void {
  const next = placements(measured, [...covers].map(measureCover));
  const key = JSON.stringify(next);
  if (key === lastPlaced) return;
  changedWhilePlacing = placing;
  if (placing) return;
  lastPlaced = key;
  placing = true;
  attempt(
    nativeWindow({ command: 'place', placements: next }).finally(() => {
      placing = false;
      if (changedWhilePlacing) update();
    }),
  );
}

function reportVisible(measured: MeasuredSlot[]): void {
  const views = visibleViews(measured);
  const key = JSON.stringify(views);
  if (key === lastVisible) return;
  lastVisible = key;
  clearTimeout(settling);
  settling = setTimeout(() => attempt(host('show_views', { views })), SETTLE_MS);
}

/** Measures once before the next paint, and again for each change that the frame itself then makes. */
function schedule(): void {
  if (frame === 'rendering') update();
  if (frame !== 'idle') return;
  frame = 'requested';
  requestAnimationFrame(() => {
    frame = 'rendering';
    update();
    setTimeout(() => (frame = 'idle'));
  });
}

function watchPage(): void {
  mutations.observe(document.body, { subtree: true, childList: true, attributes: true, characterData: true });
  addEventListener('scroll', schedule, { capture: true, passive: true });
  addEventListener('resize', schedule);
}

function unwatchPage(): void {
  mutations.disconnect();
  removeEventListener('scroll', schedule, { capture: true });
  removeEventListener('resize', schedule);
}

function track<Value>(registry: Map<HTMLElement, Value>, value: Value): Attachment<HTMLElement> {
  return (element) => {
    registry.set(element, value);
    resizes.observe(element);
    if (slots.size > 0) watchPage();
    schedule();
    return () => {
      registry.delete(element);
      resizes.unobserve(element);
      if (slots.size === 0) unwatchPage();
      schedule();
    };
  };
}

/** Marks the element that a view's surface follows. */
export function slot(value: Slot): Attachment<HTMLElement> {
  return track(slots, value);
}

/** Marks an element that has to show above surfaces. */
export function cover(layer: number = Layer.top): Attachment<HTMLElement> {
  return track(covers, layer);
}

/** Hides every surface for as long as the element is there. */
export const curtain: Attachment = () => {
  curtains += 1;
  schedule();
  return () => {
    curtains -= 1;
    schedule();
  };
};

export function slotOf(surface: number): HTMLElement | undefined {
  return [...slots].find(([, slot]) => slot.surface === surface)?.[0];
}
