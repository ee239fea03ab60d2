/** Turns a JSON Schema into the fields of a form. Whatever has no better control is typed as JSON. */

import { t } from '../i18n';

type Schema = Record<string, unknown>;

export interface Choice {
  label: string;
  value: unknown;
}

export type Control =
  | { type: 'text'; format: string; minLength?: number; maxLength?: number }
  | { type: 'number'; integer: boolean; minimum?: number; maximum?: number }
  | { type: 'checkbox' }
  | { type: 'select'; choices: Choice[] }
  | { type: 'multiple'; choices: Choice[]; minItems?: number; maxItems?: number }
  | { type: 'lines'; minItems?: number; maxItems?: number }
  | { type: 'json' };

export interface FormField {
  name: string;
  label: string;
  hint: string;
  required: boolean;
  control: Control;
  initial: unknown;
}

const MAX_INDIRECTIONS = 8;

function object(value: unknown): Schema {
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as Schema) : {};
}

const list = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const text = (value: unknown): string => (typeof value === 'string' ? value : '');
const number = (value: unknown): number | undefined => (typeof value === 'number' ? value : undefined);

function alternatives(schema: Schema): Schema[] {
  return list(schema.anyOf ?? schema.oneOf).map(object).filter(({ type }) => type !== 'null');
}

function lookUp(root: Schema, reference: string): Schema {
  if (!reference.startsWith('#/')) return {};
  const keys = reference.split('/').slice(1);
  return keys.reduce((node, key) => object(node[key.replaceAll('~1', '/').replaceAll('~0', '~')]), root);
}

/** Sees through references and "or null", which is how generated schemas say "optional". */
function resolve(value: unknown, root: Schema, depth = 0): Schema {
  const { $ref, ...schema } = object(value);
  if (depth > MAX_INDIRECTIONS) return {};
  if (typeof $ref === 'string') return { ...resolve(lookUp(root, $ref), root, depth + 1), ...schema };
  const { anyOf: _anyOf, oneOf: _oneOf, allOf, ...rest } = schema;
  const only = [...alternatives(schema), ...list(allOf)];
  if (only.length === 1) return { ...resolve(only[0], root, depth + 1), ...rest };
  const types = list(schema.type).filter((type) => type !== 'null');
  return types.length === 1 ? { ...schema, type: types[0] } : schema;
}

function choicesOf(schema: Schema): Choice[] {
  const choice = (value: unknown, title?: unknown) => ({ value, label: text(title) || text(value) || JSON.stringify(value) });
  if ('const' in schema) return [choice(schema.const)];
  const values = list(schema.enum).map((value, index) => choice(value, list(schema.enumNames)[index]));
  if (values.length > 0) return values.filter(({ value }) => value !== null);
  const options = alternatives(schema);
  return options.every((option) => 'const' in option) ? options.map((option) => choice(option.const, option.title)) : [];
}

function controlOf(schema: Schema, root: Schema, required: boolean): Control {
  const choices = choicesOf(schema);
  if (choices.length > 0) return { type: 'select', choices };
  switch (schema.type) {
    case 'string':
      return { type: 'text', format: text(schema.format), minLength: number(schema.minLength), maxLength: number(schema.maxLength) };
    case 'number':
    case 'integer':
      return { type: 'number', integer: schema.type === 'integer', minimum: number(schema.minimum), maximum: number(schema.maximum) };
    case 'boolean':
      // A checkbox cannot be left unset.
      if (required || typeof schema.default === 'boolean') return { type: 'checkbox' };
      return { type: 'select', choices: [true, false].map((value) => ({ value, label: t(value ? 'form.yes' : 'form.no') })) };
    case 'array': {
      const items = resolve(schema.items, root);
      const limits = { minItems: number(schema.minItems), maxItems: number(schema.maxItems) };
      const itemChoices = choicesOf(items);
      if (itemChoices.length > 0) return { type: 'multiple', choices: itemChoices, ...limits };
      return items.type === 'string' ? { type: 'lines', ...limits } : { type: 'json' };
    }
    default:
      return { type: 'json' };
  }
}

export function fieldsOf(value: unknown): FormField[] {
  const root = object(value);
  const schema = resolve(root, root);
  const requiredNames = new Set(list(schema.required));
  return Object.entries(object(schema.properties)).map(([name, property]) => {
    const field = resolve(property, root);
    const required = requiredNames.has(name);
    return {
      name,
      label: text(object(property).title) || name,
      hint: text(field.description),
      required,
      control: controlOf(field, root, required),
      initial: field.default ?? undefined,
    };
  });
}
