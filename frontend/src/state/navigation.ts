import { tick } from 'svelte';
import { finder } from '../find/finder.svelte';
import type { Question } from '../host/bindings';
import { host } from '../host/door';
import { mirror } from './mirror.svelte';
import { preferences } from './preferences.svelte';
import { attempt, screen, type SettingsSection } from './screen.svelte';

export const COMPOSER_ID = 'composer';
export const QUESTION_ID = 'question';

/** With `null`, the first screen. */
export function openChat(chat: number | null): void {
  screen.settings = null;
  screen.drawer = false;
  screen.popup = null;
  preferences.lastChat.value = chat ?? 'none';
  if (chat === mirror.chat) return;
  finder.close();
  mirror.select(chat);
  if (chat !== null) attempt(host('open_chat', { chat }));
}

export function newChat(): void {
  openChat(null);
  focusComposer();
}

export function openSettings(section: SettingsSection = 'servers'): void {
  screen.settings = section;
  screen.drawer = false;
  screen.popup = null;
}

export function focusComposer(): void {
  screen.settings = null;
  void tick().then(() => document.getElementById(COMPOSER_ID)?.focus());
}

/** Goes to the question on screen, or else to the chat of the oldest one. */
export function focusQuestion(): void {
  if (mirror.questions.length === 0) return;
  if (!document.getElementById(QUESTION_ID)) openChat(mirror.questions[0].chat ?? mirror.chat);
  void tick().then(() => document.getElementById(QUESTION_ID)?.focus());
}

/** A killed app may not have saved its last chat; the latest one is then the best guess. */
export function reopenLastChat(): void {
  const last = preferences.lastChat.value;
  if (mirror.chat !== null || last === 'none') return;
  const chat = mirror.chats?.find(({ id }) => id === last) ?? mirror.chats?.[0];
  if (chat) openChat(chat.id);
}

export function toggleSidebar(): void {
  if (screen.narrow.current) screen.drawer = !screen.drawer;
  else preferences.sidebar.value = !preferences.sidebar.value;
}

/** The questions that belong with the open chat. The first is the one that is shown. */
export function questionsHere(): Question[] {
  return screen.settings ? [] : mirror.questions.filter(({ chat }) => chat === null || chat === mirror.chat);
}
