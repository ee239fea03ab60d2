import { pickFiles } from '../files/attach.svelte';
import { finder } from '../find/finder.svelte';
import { desktop } from '../host/door';
import { t, type MessageKey } from '../i18n';
import { inspector } from '../inspector/state.svelte';
import { lastReply } from '../transcript/turns';
import { stepChat, stopTurn } from './library';
import { mirror } from './mirror.svelte';
import { focusComposer, focusQuestion, newChat, openSettings, toggleSidebar } from './navigation';
import { notes } from './notes.svelte';
import { preferences, stepZoom } from './preferences.svelte';
import { attempt, screen } from './screen.svelte';

const MODIFIER = navigator.userAgent.includes('Mac OS') ? 'Meta' : 'Ctrl';

export interface Shortcut {
  label: MessageKey;
  /** The first is the one that is shown. */
  keys: string[];
  run: () => void;
  needsChat?: boolean;
}

function shortcut(label: MessageKey, keys: string[], run: () => void): Shortcut {
  return { label, keys: keys.map((key) => `${MODIFIER}+${key}`), run };
}

async function copyLastReply(): Promise<void> {
  const text = lastReply(mirror.rows ?? []);
  if (!text) return;
  await navigator.clipboard.writeText(text);
  notes.add({ text: t('common.copied') });
}

export const shortcuts = {
  newChat: shortcut('sidebar.newChat', ['N', 'Shift+O'], newChat),
  search: shortcut('search.title', ['Shift+F'], () => (screen.dialog = { type: 'palette', withCommands: false })),
  palette: shortcut('palette.title', ['Shift+P', 'P'], () => (screen.dialog = { type: 'palette', withCommands: true })),
  launcher: shortcut('sidebar.apps', ['K'], () => (screen.dialog = { type: 'launcher' })),
  composer: shortcut('shortcut.composer', ['L'], focusComposer),
  question: shortcut('shortcut.question', ['J'], focusQuestion),
  find: { ...shortcut('find.title', ['F'], () => finder.open()), needsChat: true },
  attach: shortcut('files.attach', ['U'], pickFiles),
  stop: { ...shortcut('shortcut.stop', ['.'], stopTurn), needsChat: true },
  copyReply: { ...shortcut('shortcut.copyReply', ['Shift+C'], () => attempt(copyLastReply())), needsChat: true },
  previousChat: shortcut('shortcut.previousChat', ['PageUp'], () => stepChat(-1)),
  nextChat: shortcut('shortcut.nextChat', ['PageDown'], () => stepChat(1)),
  sidebar: shortcut('sidebar.toggle', ['\\'], toggleSidebar),
  settings: shortcut('settings.title', [','], () => openSettings()),
  inspector: shortcut('inspector.title', ['Shift+I'], () => inspector.toggle()),
  zoomIn: shortcut('shortcut.zoomIn', ['=', '+'], () => stepZoom(1)),
  zoomOut: shortcut('shortcut.zoomOut', ['-'], () => stepZoom(-1)),
  zoomReset: shortcut('shortcut.zoomReset', ['0'], () => (preferences.zoom.value = 1)),
  quit: shortcut('shortcut.quit', ['Q'], () => attempt(desktop({ command: 'quit' }))),
};

/** Editors and readers have their own use for these. */
const LEFT_TO_VIEWS = /^\w+\+([FPU]|Page\w+)$/;

export const shortcutKeys = Object.values(shortcuts).flatMap(({ keys }) => keys.filter((key) => !LEFT_TO_VIEWS.test(key)));

/** Returns whether `key` is a shortcut. */
export function runShortcut(key: string): boolean {
  const found = Object.values(shortcuts).find(({ keys }) => keys.includes(key));
  found?.run();
  return found !== undefined;
}

export function handleShortcut(event: KeyboardEvent): void {
  const held = MODIFIER === 'Meta' ? event.metaKey : event.ctrlKey;
  if (!held || event.altKey || screen.dialog) return;
  // Shift is part of typing a symbol such as `+`.
  const shift = event.shiftKey && /^[a-z]+$/i.test(event.key) ? 'Shift+' : '';
  const key = event.key.length === 1 ? event.key.toUpperCase() : event.key;
  if (runShortcut(`${MODIFIER}+${shift}${key}`)) event.preventDefault();
}
