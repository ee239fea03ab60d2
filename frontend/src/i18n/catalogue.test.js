import { IntlMessageFormat } from 'intl-messageformat';
import { expect, test } from 'vitest';
import { describe } from '../views/findings';
import { catalogue, t } from '.';
import { languageOf } from './language';
import { translation } from './zh-Hans';

const sources = Object.values(import.meta.glob(['../**/*.{ts,svelte}', '!./*/*'], { query: '?raw', import: 'default', eager: true })).join('\n');

test('every message is used', () => {
  const prefixes = [...sources.matchAll(/`(\w+\.[\w.-]*)\$\{/g)].map(([, prefix]) => prefix);
  const unused = Object.keys(catalogue).filter((key) => !sources.includes(`'${key}'`) && !prefixes.some((prefix) => key.startsWith(prefix)));
  expect(unused).toEqual([]);
});

test('every message that is given values can be formatted', () => {
  const keys = [...sources.matchAll(/\bt\('([\w.-]+)', \{/g)].map(([, key]) => key);
  const values = new Proxy({}, { has: () => true, get: () => 2 });
  expect(keys.length).toBeGreaterThan(50);
  for (const key of keys) expect(t(key, values), key).not.toMatch(/[{}]/);
});

test('what a view reported stays text in its sentence', () => {
  expect(describe({ code: 'script-error', message: "{x} <b>'" })).toBe("The view had a script error: {x} <b>'");
});

/** The names of its values and of the cases that it selects. */
function slotsOf(message) {
  const slots = (parts) =>
    parts.flatMap(({ type, value, options = {}, pluralType }) => [
      ...(type === 0 || value === undefined ? [] : [value]),
      ...(pluralType ? [] : Object.keys(options)),
      ...Object.values(options).flatMap((option) => slots(option.value)),
    ]);
  try {
    return new Set(slots(new IntlMessageFormat(message, 'en', undefined, { ignoreTag: true }).getAst()));
  } catch {
    return 'no format';
  }
}

test('the translation has the same messages as the English, with the same values', () => {
  expect(Object.keys(translation).sort()).toEqual(Object.keys(catalogue).sort());
  for (const [key, english] of Object.entries(catalogue)) expect(slotsOf(translation[key]), key).toEqual(slotsOf(english));
});

test.each([
  ['zh', 'zh-Hans'],
  ['zh-CN', 'zh-Hans'],
  ['zh-SG', 'zh-Hans'],
  ['zh-TW', 'en'],
  ['de-DE', 'en'],
])('the locale %s gets the language %s', (locale, language) => expect(languageOf(locale)).toBe(language));
