import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { always } from '../test-support.js';
import { isComposing } from './keys';
import { PAGE_LENGTH, pageCount, pageOf } from './pages';
import { search } from './search';

test('the pages of a text hold all of it, and split no character', async () => {
  await always(fc.integer({ min: PAGE_LENGTH - 6, max: PAGE_LENGTH + 1 }), fc.string({ unit: fc.constantFrom('a', '👍') }), (padding, tail) => {
    const text = 'x'.repeat(padding) + tail;
    const pages = Array.from({ length: pageCount(text) }, (_, page) => pageOf(text, page));
    expect(pages.join('') === text && pages.every((page) => page.isWellFormed())).toBe(true);
  });
});

test('a search wants every word, and puts the best names first', () => {
  const items = [['list', 'Sums up'], ['get-sum', ''], ['Summary', 'Brief'], ['echo', '']];
  const names = (query) => search(items, query, (item) => item).map(([name]) => name);
  expect(names('SUM')).toEqual(['Summary', 'get-sum', 'list']);
  expect(names('sum brief')).toEqual(['Summary']);
});

test('the Enter that ends a composition belongs to the input method', () => {
  const enter = (more) => isComposing(new KeyboardEvent('keydown', { key: 'Enter', keyCode: 13, ...more }));
  expect([enter({ isComposing: true }), enter({ keyCode: 229 }), enter()]).toEqual([true, true, false]);
});
