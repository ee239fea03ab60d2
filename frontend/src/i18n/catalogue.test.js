import { expect, test } from 'vitest';
import { describe } from '../views/findings';
import { catalogue, t } from '.';

const sources = Object.values(import.meta.glob(['../**/*.{ts,svelte}', '!./en/*'], { query: '?raw', import: 'default', eager: true })).join('\n');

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
