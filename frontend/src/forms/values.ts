/** Between what a form's controls hold and JSON. The host checks the result against the whole schema. */

import { t } from '../i18n';
import type { Choice, FormField } from './schema';

/** `text` is what was typed, or the index of the choice in a select. `picked` holds indices. */
export interface Input {
  text: string;
  ticked: boolean;
  picked: number[];
}

/** A value that is `undefined` is left out. */
export type Reading = { value: unknown } | { error: string };

function indexOf(choices: Choice[], value: unknown): number {
  return choices.findIndex((choice) => JSON.stringify(choice.value) === JSON.stringify(value));
}

export function inputOf({ control }: FormField, value: unknown): Input {
  const input: Input = { text: '', ticked: value === true, picked: [] };
  if (value === undefined) return input;
  const items = Array.isArray(value) ? value : [];
  switch (control.type) {
    case 'select': {
      const index = indexOf(control.choices, value);
      return { ...input, text: index < 0 ? '' : String(index) };
    }
    case 'multiple':
      return { ...input, picked: items.map((item) => indexOf(control.choices, item)).filter((index) => index >= 0) };
    case 'lines':
      return { ...input, text: items.map(plain).join('\n') };
    case 'json':
      return { ...input, text: JSON.stringify(value, null, 2) };
    default:
      return { ...input, text: plain(value) };
  }
}

function plain(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

function outside(amount: number, unit: 'value' | 'length' | 'items', least = -Infinity, most = Infinity): Reading | null {
  if (amount < least) return { error: t(`form.least.${unit}`, { limit: least }) };
  return amount > most ? { error: t(`form.most.${unit}`, { limit: most }) } : null;
}

/** Such a number would reach the server with other digits than were typed. */
function isInexact(value: unknown): boolean {
  return typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER;
}

export function readJson(text: string): Reading {
  try {
    let inexact = false;
    const value = JSON.parse(text, (_, item) => {
      inexact ||= isInexact(item);
      return item;
    });
    return inexact ? { error: t('form.inexact') } : { value };
  } catch (error) {
    return { error: t('form.badJson', { reason: (error as Error).message }) };
  }
}

const FORMATS: Record<string, RegExp> = {
  email: /^[^@\s]+@[^@\s]+$/,
  uri: /^[a-z][a-z\d+.-]*:\S+$/i,
  date: /^\d{4}-\d\d-\d\d$/,
  'date-time': /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/i,
};

export function formatExample(format: string): string | undefined {
  return Object.hasOwn(FORMATS, format) ? t(`form.example.${format as 'email' | 'uri' | 'date' | 'date-time'}`) : undefined;
}

export function read({ control, required, initial }: FormField, { text, ticked, picked }: Input): Reading {
  if (control.type === 'checkbox') return { value: ticked };
  if (control.type === 'multiple' || control.type === 'lines') {
    const value =
      control.type === 'lines'
        ? text.split('\n').map((line) => line.trim()).filter(Boolean)
        : picked.toSorted((a, b) => a - b).map((index) => control.choices[index].value);
    // Left out, a list that the user emptied would get its default back.
    if (value.length === 0 && !required && initial === undefined) return { value: undefined };
    return outside(value.length, 'items', control.minItems, control.maxItems) ?? { value };
  }

  const trimmed = text.trim();
  if ((control.type === 'text' ? text : trimmed) === '') return required ? { error: t('form.missing') } : { value: undefined };
  switch (control.type) {
    case 'select':
      return { value: control.choices[Number(text)].value };
    case 'json':
      return readJson(text);
    case 'number': {
      if (!/^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(trimmed)) return { error: t('form.notNumber') };
      const value = Number(trimmed);
      if (isInexact(value)) return { error: t('form.inexact') };
      if (control.integer && !Number.isInteger(value)) return { error: t('form.notInteger') };
      return outside(value, 'value', control.minimum, control.maximum) ?? { value };
    }
    case 'text': {
      const example = formatExample(control.format);
      if (example && !FORMATS[control.format].test(trimmed)) return { error: t('form.badFormat', { example }) };
      const value = example ? trimmed : text;
      return outside([...value].length, 'length', control.minLength, control.maxLength) ?? { value };
    }
  }
}
