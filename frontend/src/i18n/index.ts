/** Every string that the shell shows, and the formats of times and sizes. */

import { IntlMessageFormat } from 'intl-messageformat';
import { createSubscriber } from 'svelte/reactivity';
import { chat } from './en/chat';
import { daily } from './en/daily';
import { models } from './en/models';
import { inspector } from './en/inspector';
import { questions } from './en/questions';
import { settings } from './en/settings';
import { views } from './en/views';
import { languageOf, localeFrom } from './language';

export const catalogue = { ...chat, ...daily, ...views, ...inspector, ...questions, ...settings, ...models };
export type MessageKey = keyof typeof catalogue;

export const locale = localeFrom(navigator.language);
export const language = languageOf(locale);

let messages: Record<MessageKey, string> = catalogue;

/** Nothing may be drawn before this has finished. */
export async function loadLanguage(): Promise<void> {
  if (language === 'zh-Hans') messages = (await import('./zh-Hans')).translation;
}

const formats = new Map<MessageKey, IntlMessageFormat>();

export function t(key: MessageKey, values?: Record<string, string | number>): string {
  if (!values) return messages[key];
  const format = formats.get(key) ?? new IntlMessageFormat(messages[key], language, undefined, { ignoreTag: true });
  formats.set(key, format);
  return String(format.format(values));
}

function withUnit(value: number, unit: string): string {
  return value.toLocaleString(locale, { style: 'unit', unit, maximumFractionDigits: 1 });
}

export function formatDuration(milliseconds: number): string {
  if (milliseconds < 1000) return withUnit(milliseconds, 'millisecond');
  return milliseconds < 120_000 ? withUnit(milliseconds / 1000, 'second') : withUnit(milliseconds / 60_000, 'minute');
}

export function formatBytes(bytes: number): string {
  return bytes < 2 ** 20 ? withUnit(bytes / 2 ** 10, 'kilobyte') : withUnit(bytes / 2 ** 20, 'megabyte');
}

export function formatTime(time: number, timeStyle: 'short' | 'medium' = 'short'): string {
  const today = new Date(time).toDateString() === new Date().toDateString();
  return new Date(time).toLocaleString(locale, { dateStyle: today ? undefined : 'medium', timeStyle });
}

const everyMinute = createSubscriber((update) => {
  const timer = setInterval(update, 60_000);
  return () => clearInterval(timer);
});

let ageFormat: Intl.RelativeTimeFormat | undefined;

/** Stays up to date for as long as it is shown. */
export function formatAge(time: number): string {
  everyMinute();
  const minutes = Math.floor((Date.now() - time) / 60_000);
  if (minutes < 1) return t('common.momentsAgo');
  const format = (ageFormat ??= new Intl.RelativeTimeFormat(language));
  if (minutes < 60) return format.format(-minutes, 'minute');
  if (minutes < 24 * 60) return format.format(-Math.floor(minutes / 60), 'hour');
  return format.format(-Math.floor(minutes / (24 * 60)), 'day');
}
