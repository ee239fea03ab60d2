import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { test } from 'node:test';
import { groups } from './requirements.js';
import { page, render, suiteTests } from './table.js';

const tests = await suiteTests();

test('each requirement has a test, and each test names requirements that exist', () => {
  const required = groups.flatMap(({ requirements }) => requirements.map(([id]) => id));
  const tested = new Set(tests.flatMap(({ ids }) => ids));
  assert.deepEqual([...tested].sort(), required.sort());
});

test('the table in the manual is current', async () => {
  assert.equal(await readFile(page, 'utf8'), render(tests), 'Run node tests/conformance/table.js');
});
