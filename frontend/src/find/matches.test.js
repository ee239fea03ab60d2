import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { always } from '../test-support.js';
import { matchesIn, patternOf, rangesIn } from './matches';

const count = (query, text) => matchesIn([{ id: 1, body: { kind: 'reply', text } }], patternOf(query)).length;

test('a reply is searched as it reads', () => {
  expect(count('RIPE pear', 'A **ripe**\n[pear](https://example.com)')).toBe(1);
  expect(count('example', '[pear](https://example.com)')).toBe(0);
  expect(count('python', '```python\na ** b\n```')).toBe(0);
  expect(count('a ** b', '```python\na ** b\n```\n`a ** b`')).toBe(2);
});

test('whatever is typed finds itself, across elements too', async () => {
  await always(fc.string({ unit: 'grapheme-ascii' }).filter((text) => /^\S+$/.test(text)), fc.nat(), (query, place) => {
    const row = document.createElement('div');
    const bubble = row.appendChild(Object.assign(document.createElement('p'), { className: 'bubble' }));
    const cut = place % query.length;
    bubble.append(`梨${query.slice(0, cut)}`, Object.assign(document.createElement('b'), { textContent: query.slice(cut) }), '梨');
    expect(rangesIn(row, patternOf(query)).map(String)).toEqual([query]);
  });
});
