import type { MessageKey } from '../i18n';
import { focusComposer, focusQuestion, newChat, openSettings, toggleSidebar } from './navigation';
import { preferences, stepZoom } from './preferences.svelte';
import { screen } from './screen.svelte';

const MODIFIER = navigator.userAgent.includes('Mac OS') ? 'Meta' : 'Ctrl';

export interface Shortcut {
  label: MessageKey;
  /** The first is the one that is shown. */
  keys: string[];
  run: () => void;
}

function shortcut(label: MessageKey, keys: string[], run: () => void): Shortcut {
  return { label, keys: keys.map((key) => `${MODIFIER}+${key}`), run };
}

export const shortcuts = {
  newChat: shortcut('sidebar.newChat', ['N'], newChat),
  launcher: shortcut('sidebar.apps', ['K'], () => (screen.dialog = { type: 'launcher' })),
  composer: shortcut('shortcut.composer', ['L'], focusComposer),
  question: shortcut('shortcut.question', ['J'], focusQuestion),
  sidebar: shortcut('sidebar.toggle', ['\\'], toggleSidebar),
  settings: shortcut('settings.title', [','], () => openSettings()),
  zoomIn: shortcut('shortcut.zoomIn', ['=', '+'], () => stepZoom(1)),
  zoomOut: shortcut('shortcut.zoomOut', ['-'], () => stepZoom(-1)),
  zoomReset: shortcut('shortcut.zoomReset', ['0'], () => (preferences.zoom.value = 1)),
};

export const shortcutKeys = Object.values(shortcuts).flatMap(({ keys }) => keys);

/** Returns whether `key` is a shortcut. */
export function runShortcut(key: string): boolean {
  const found = Object.values(shortcuts).find(({ keys }) => keys.includes(key));
  found?.run();
  return found !== undefined;
}

export function handleShortcut(event: KeyboardEvent): void {
  const held = MODIFIER === 'Meta' ? event.metaKey : event.ctrlKey;
  if (!held || event.altKey || screen.dialog) return;
  if (runShortcut(`${MODIFIER}+${event.key.toUpperCase()}`)) event.preventDefault();
}
