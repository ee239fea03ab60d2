import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { always } from '../test-support.js';
import { SchemaForm } from './form.svelte';
import { expand, variablesOf } from './templates';

/** What a form with one required field gives for an input: its value, or its error. */
function enter(schema, input, root = {}) {
  const form = new SchemaForm({ ...root, properties: { field: schema }, required: ['field'] });
  Object.assign(form.inputs[0], typeof input === 'string' ? { text: input } : input);
  const values = form.submit();
  return values ? values.field : form.error(0);
}

describe('a field', () => {
  test.each([
    [{ type: 'string' }, ' 007 ', ' 007 '],
    [{ type: 'string' }, '', 'This is required.'],
    [{ type: 'string', maxLength: 2 }, '👍👍', '👍👍'],
    [{ type: 'string', minLength: 2 }, 'a', 'Enter at least 2 characters.'],
    [{ type: 'string', format: 'email' }, ' a@b.example ', 'a@b.example'],
    [{ type: 'string', format: 'date' }, '31/12/2027', 'Write it like 2027-12-31.'],
    [{ type: 'string', format: 'constructor' }, 'x', 'x'],
    [{ type: 'number' }, ' -1.5e2 ', -150],
    [{ type: 'number' }, '0', 0],
    [{ type: 'number' }, '1,5', 'Enter a number, such as 12 or 3.5.'],
    [{ type: 'number' }, '0x10', 'Enter a number, such as 12 or 3.5.'],
    [{ type: 'integer' }, '1.5', 'Enter a whole number.'],
    [{ type: 'integer' }, '9007199254740993', 'This number is too large to be sent exactly.'],
    [{ type: 'integer', maximum: 0 }, '1', 'Enter 0 or less.'],
    [{ type: 'boolean' }, { ticked: false }, false],
    [{ enum: [1, '1'] }, '1', '1'],
    [{ oneOf: [{ const: 'r', title: 'Red' }, { const: 'g', title: 'Green' }] }, '1', 'g'],
    [{ type: 'array', items: { enum: ['a', 'b', 'c'] } }, { picked: [2, 0] }, ['a', 'c']],
    [{ type: 'array', items: { enum: ['a'] }, minItems: 1 }, { picked: [] }, 'Give at least 1.'],
    [{ type: 'array', items: { type: 'string' } }, 'Ada, Jr.\r\n\n Ben\n', ['Ada, Jr.', 'Ben']],
    [{ type: 'object' }, '{"a": [1]}', { a: [1] }],
    [{ type: 'object' }, '{"id": 12345678901234567890}', 'This number is too large to be sent exactly.'],
    [{ anyOf: [{ type: 'integer' }, { type: 'null' }] }, '3', 3],
    [{ type: ['string', 'null'] }, '3', '3'],
  ])('%j takes %j as %j', (schema, input, expected) => expect(enter(schema, input)).toEqual(expected));

  test('follows references, and ends on a loop of them', () => {
    const $defs = { region: { enum: ['Europe'] }, loop: { $ref: '#/$defs/loop' } };
    expect(enter({ $ref: '#/$defs/region' }, '0', { $defs })).toBe('Europe');
    expect(enter({ $ref: '#/$defs/loop' }, '[1]', { $defs })).toEqual([1]);
  });
});

describe('a form', () => {
  test('leaves out optional fields that were not touched', () => {
    const types = ['string', 'number', 'boolean', 'array', 'object'];
    expect(new SchemaForm({ properties: Object.fromEntries(types.map((type) => [type, { type }])) }).submit()).toEqual({});
  });

  test('sends a list that was emptied, which would otherwise get its default back', () => {
    const form = new SchemaForm({ properties: { to: { type: 'array', items: { type: 'string' }, default: ['all'] } } });
    form.inputs[0].text = '';
    expect(form.submit()).toEqual({ to: [] });
  });

  test('gives back its defaults', async () => {
    const field = fc.oneof(
      fc.string({ minLength: 1, unit: 'grapheme' }).map((value) => ({ type: 'string', default: value })),
      fc.maxSafeInteger().map((value) => ({ type: 'integer', default: value })),
      fc.boolean().map((value) => ({ type: 'boolean', default: value })),
      fc.uniqueArray(fc.string(), { minLength: 1 }).map((values) => ({ enum: values, default: values.at(-1) })),
      fc.array(fc.integer()).map((value) => ({ type: 'array', items: { type: 'integer' }, default: value })),
    );
    await always(fc.dictionary(fc.oneof(fc.string(), fc.constant('__proto__')), field), (properties) => {
      const defaults = Object.entries(properties).map(([name, schema]) => [name, schema.default]);
      expect(Object.entries(new SchemaForm({ properties }).submit())).toEqual(defaults);
    });
  });

  test('can be made and submitted for any schema', async () => {
    const keyword = fc.constantFrom('type', 'enum', 'const', 'items', 'anyOf', 'oneOf', 'allOf', '$ref', 'default', 'title', 'format', 'minimum');
    const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom('string', 'array', 'number', 'boolean', '#/properties/field'));
    await always(fc.dictionary(keyword, value), (field) => {
      const form = new SchemaForm({ properties: { field } });
      expect(form.submit() === null).toBe(form.error(0) !== undefined);
    });
  });
});

test('a URI template names its variables, and escapes their values', () => {
  const template = 'notes://{folder}/{+path}{?tag,limit}';
  expect(variablesOf(template).map(({ name, required }) => [name, required])).toEqual([['folder', true], ['path', true], ['tag', false], ['limit', false]]);
  expect(expand(template, { folder: 'a/b', path: 'c/d e', tag: 'x&y' })).toBe('notes://a%2Fb/c/d%20e?tag=x%26y');
});
