/** What is on screen besides the host's state: the page, and whatever floats over it. */

import type { IconNode } from 'lucide';
import { MediaQuery } from 'svelte/reactivity';
import type { Chat, Prompt, Provider, Resource, Tool } from '../host/bindings';
import { problemOf } from '../host/door';

export const SETTINGS_SECTIONS = ['servers', 'models', 'chats', 'permissions', 'audit', 'appearance', 'about'] as const;
export type SettingsSection = (typeof SETTINGS_SECTIONS)[number];

export interface MenuItem {
  label: string;
  icon?: IconNode;
  danger?: boolean;
  run: () => void;
}

export interface Confirmation {
  title: string;
  text: string;
  action: string;
  run: () => Promise<unknown>;
}

export type Dialog =
  | ({ type: 'confirm' } & Confirmation)
  | { type: 'rename'; chat: Chat }
  | { type: 'launcher' }
  | { type: 'palette'; withCommands: boolean }
  | { type: 'tool'; server: string; tool: Tool; chat: number | null }
  | { type: 'prompt'; server: string; prompt: Prompt }
  | { type: 'template'; server: string; resource: Resource; done: (uri: string) => void }
  | { type: 'provider'; provider?: Provider }
  | { type: 'model'; provider?: string }
  | { type: 'switches' }
  | { type: 'addServer' }
  | { type: 'import'; text?: string };

export type Popup = { anchor: HTMLElement } & (
  | { type: 'menu'; label: string; items: MenuItem[] }
  | { type: 'viewDetails'; view: number }
);

const MAX_TOASTS = 3;

class Screen {
  /** `null` while a chat or the first screen is shown. */
  settings = $state<SettingsSection | null>(null);
  dialog = $state.raw<Dialog | null>(null);
  popup = $state.raw<Popup | null>(null);
  toasts = $state.raw<string[]>([]);
  /** Read out by screen readers. */
  announcement = $state('');
  /** In a narrow window the sidebar is a drawer. */
  drawer = $state(false);
  readonly narrow = new MediaQuery('max-width: 760px');
  columnWidth = $state(0);

  togglePopup(popup: Popup): void {
    this.popup = this.popup?.anchor === popup.anchor ? null : popup;
  }

  confirm(confirmation: Confirmation): void {
    this.popup = null;
    this.dialog = { type: 'confirm', ...confirmation };
  }

  toast(message: string): void {
    this.dismissToast(message);
    this.toasts = [...this.toasts, message].slice(-MAX_TOASTS);
  }

  dismissToast(message: string): void {
    this.toasts = this.toasts.filter((toast) => toast !== message);
  }
}

export const screen = new Screen();

/** For work whose failure has no better place than a toast. */
export function attempt(work: Promise<unknown>): void {
  work.catch((error) => screen.toast(problemOf(error).message));
}
