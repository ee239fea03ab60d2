import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { always } from '../test-support.js';
import { parse } from './blocks';
import { highlight } from './highlight';
import { mathsOf } from './maths';

// jsdom's MathML elements have no style.
Object.defineProperty(Element.prototype, 'style', { get: () => ({}) });

const formulas = (tokens) => tokens.flatMap((token) => (token.type === 'maths' ? [[token.tex.trim(), token.display]] : formulas(token.tokens ?? [])));

test.each([
  ['$a*b$ and \\(c*d\\)', [['a*b', false], ['c*d', false]]],
  ['So:\n$$\nx^2\n$$', [['x^2', true]]],
  ['\\[\na\n= b\n\\]', [['a\n= b', true]]],
  ['the $n$th，设$x$为', [['n', false], ['x', false]]],
  ['$5 or $6, or $5-$10', []],
  ['5$ or 6$', []],
  ['$HOME/$USER, `$a$`, \\$a\\$ and see \\[1\\].', []],
])('the formulas in %j', (text, expected) => {
  expect(formulas(parse(text))).toEqual(expected);
});

test('a formula is MathML, with no link, picture, id or macro', () => {
  expect(mathsOf('\\frac{a}{b}', true).querySelector('mfrac').textContent).toBe('ab');
  for (const tex of ['\\href{https://example.com}{a}', '\\includegraphics{a.png}', '\\style{position:fixed}{a}', '\\def\\a{b}\\a', '\\frac{']) {
    expect(mathsOf(tex, true), tex).toBeNull();
  }
  expect(mathsOf('a \\tag{1} \\label{composer} \\ref{composer}', true).querySelector('[id], [href]')).toBeNull();
});

test('colouring keeps every character of the code', async () => {
  const code = fc.array(fc.constantFrom('if', ' ', '\n', '"', '<b>', '&amp;', '/*', '`', '${', '中', '\\')).map((pieces) => pieces.join(''));
  await always(code, fc.constantFrom('js', 'html', 'python', 'sh'), (source, language) => {
    expect(highlight(source, language).map(({ text }) => text).join('')).toBe(source);
  });
  expect(highlight('if', 'no-such-language')).toEqual([]);
});
