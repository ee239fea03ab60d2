import { expect, test } from 'vitest';
import { triggerAt } from './trigger';

/** `|` marks the caret. */
const at = (marked) => triggerAt(marked.replace('|', ''), marked.indexOf('|'));

test.each([
  ['/|', { sign: '/', query: '', start: 0, end: 1 }],
  ['/ec| rest', { sign: '/', query: 'ec', start: 0, end: 3 }],
  ['read\n@notes|', { sign: '@', query: 'notes', start: 5, end: 11 }],
  ['see /etc|', null],
  ['/echo |', null],
  ['ada@example|', null],
  [`x@${'y'.repeat(199)}|`, null],
  ['|', null],
])('%j gives %j', (marked, expected) => expect(at(marked)).toEqual(expected));
