import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { always } from '../test-support.js';
import { confine, intersection, Layer, placements, resize, visibleViews } from './geometry';

const rect = (x, y, width, height) => ({ x, y, width, height });
const CLIP = rect(0, 50, 800, 600);
const slotAt = (y, more) => ({ view: 1, surface: 1, layer: Layer.page, rect: rect(10, y, 700, 300), clip: CLIP, ceiling: y, ...more });

const offset = fc.integer({ min: -2000, max: 2000 });
const length = fc.integer({ min: 1, max: 2000 });
const anyRect = fc.record({ x: offset, y: offset, width: length, height: length });
const anySize = fc.record({ width: length, height: length });
const isInside = (inner, area) => inner.x >= 0 && inner.y >= 0 && inner.x + inner.width <= area.width && inner.y + inner.height <= area.height;

test('views on screen and just off it are visible; far ones are not', () => {
  const slots = [-2000, -400, 100, 800, 2000].map((y, view) => slotAt(y, { view }));
  expect(visibleViews(slots)).toEqual([1, 2, 3]);
});

test('a sleeping view is visible but has nothing to place', () => {
  const asleep = slotAt(100, { surface: null });
  expect([visibleViews([asleep]), placements([asleep], [])]).toEqual([[1], []]);
});

test('a cover cuts a hole in the layers below it alone', () => {
  const slots = [slotAt(100, { surface: 2, layer: Layer.pip }), slotAt(100)];
  const frame = { layer: Layer.pip, rect: rect(700, 0, 50, 120), radius: 8 };
  const placed = placements(slots, [frame]);
  expect(placed.map(({ surface, holes }) => [surface, holes])).toEqual([[1, [frame]], [2, []]]);
});

test('a slot scrolls under the header of its frame', () => {
  expect(placements([slotAt(100)], [])[0].clip).toEqual(CLIP);
  expect(placements([slotAt(-100, { ceiling: 86 })], [])[0].clip).toEqual(rect(0, 86, 800, 564));
});

test('wherever a menu meets what shows of a surface, there is a hole', async () => {
  await always(offset.map((y) => slotAt(y / 4)), fc.record({ x: fc.nat(700), y: fc.nat(700), width: length, height: length }), (slot, menu) => {
    const shown = intersection(slot.rect, slot.clip);
    const overlap = shown && intersection(shown, menu);
    expect(placements([slot], [{ layer: Layer.top, rect: menu }])[0]?.holes.map((hole) => hole.rect) ?? []).toEqual(overlap ? [menu] : []);
  });
});

test('a floating frame stays in its area, and is left alone once there', async () => {
  await always(anyRect, anySize, (wanted, area) => {
    const confined = confine(wanted, area);
    expect(isInside(confined, area)).toBe(true);
    expect(confine(confined, area)).toEqual(confined);
  });
});

test('resizing keeps the far corner still and the frame in its area', async () => {
  await always(anyRect, anySize, fc.constantFrom('left', 'right'), fc.record({ x: offset, y: offset }), (wanted, area, corner, by) => {
    const from = confine(wanted, area);
    const to = resize(from, corner, by, { width: 300, height: 200 }, area);
    const fixed = ({ x, y, width }) => [corner === 'left' ? x + width : x, y];
    expect([isInside(to, area), fixed(to)]).toEqual([true, fixed(from)]);
    expect(to.width).toBeGreaterThanOrEqual(Math.min(300, from.width));
  });
});
