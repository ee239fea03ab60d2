/** Where surfaces go, given where things are. */

import type { Hole, Placement, Rect } from '../host/bindings';

/** What lies above what. A cover cuts a hole in every slot of a lower layer. */
export const Layer = { page: 0, overPage: 1, pip: 2, top: 3 } as const;

/** A view this close to the visible part wakes before it is scrolled in. */
const NEARBY = 240;

export type Size = Pick<Rect, 'width' | 'height'>;

export interface MeasuredSlot {
  view: number;
  surface: number | null;
  layer: number;
  rect: Rect;
  clip: Rect;
  /** The lower edge of its frame's header, which stays in sight as the slot scrolls under it. */
  ceiling: number;
}

export interface MeasuredCover extends Hole {
  layer: number;
}

export function intersection(a: Rect, b: Rect): Rect | null {
  const x = Math.max(a.x, b.x);
  const y = Math.max(a.y, b.y);
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  const height = Math.min(a.y + a.height, b.y + b.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : null;
}

function isNearby({ rect, clip }: MeasuredSlot): boolean {
  return intersection(rect, { ...clip, y: clip.y - NEARBY, height: clip.height + 2 * NEARBY }) !== null;
}

function belowCeiling({ rect, clip, ceiling }: MeasuredSlot): Rect {
  const hidden = rect.y < ceiling ? Math.min(Math.max(ceiling - clip.y, 0), clip.height) : 0;
  return { ...clip, y: clip.y + hidden, height: clip.height - hidden };
}

/** Nearby surfaces are placed too, so that they are laid out at their true width before they show. */
export function placements(slots: MeasuredSlot[], covers: MeasuredCover[]): Placement[] {
  return slots
    .filter(isNearby)
    .sort((a, b) => a.layer - b.layer)
    .flatMap((slot) => {
      const { surface, layer, rect } = slot;
      if (surface === null) return [];
      const clip = belowCeiling(slot);
      const visible = intersection(rect, clip);
      const holes = covers.filter((cover) => visible && cover.layer > layer && intersection(cover.rect, visible));
      return { surface, slot: rect, clip, holes };
    });
}

export function visibleViews(slots: MeasuredSlot[]): number[] {
  return [...new Set(slots.filter(isNearby).map(({ view }) => view))].sort((a, b) => a - b);
}

/** `rect` with one of its lower corners dragged, no smaller than `least` and no further than the area's edges. */
export function resize(rect: Rect, corner: 'left' | 'right', by: Pick<Rect, 'x' | 'y'>, least: Size, area: Size): Rect {
  const right = rect.x + rect.width;
  const [wanted, room] = corner === 'left' ? [rect.width - by.x, right] : [rect.width + by.x, area.width - rect.x];
  const width = Math.min(Math.max(wanted, least.width), room);
  const height = Math.min(Math.max(rect.height + by.y, least.height), area.height - rect.y);
  return { x: corner === 'left' ? right - width : rect.x, y: rect.y, width, height };
}

/** The nearest rectangle to `rect` that lies within an area of the given size. */
export function confine(rect: Rect, area: Size): Rect {
  const width = Math.min(rect.width, area.width);
  const height = Math.min(rect.height, area.height);
  const x = Math.max(0, Math.min(rect.x, area.width - width));
  const y = Math.max(0, Math.min(rect.y, area.height - height));
  return { x, y, width, height };
}
