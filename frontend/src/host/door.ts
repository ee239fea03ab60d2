/** The shell's only way to the desktop. */

import { Channel, invoke } from '@tauri-apps/api/core';
import type { Command, DesktopCommand, Event, Problem, Replies, WindowCommand } from './bindings';

type Fields<Name> = Omit<Extract<Command, { command: Name }>, 'command'>;

export function subscribe(listener: (event: Event) => void): Promise<void> {
  return invoke('subscribe', { events: new Channel(listener) });
}

/** Rejects with a `Problem`. */
export function host<Name extends Command['command']>(
  name: Name,
  ...[fields]: keyof Fields<Name> extends never ? [] : [Fields<Name>]
): Promise<Replies[Name]> {
  return invoke('host', { command: { command: name, ...fields } });
}

export function nativeWindow(command: WindowCommand): Promise<void> {
  return invoke('window', { command });
}

export function desktop(command: DesktopCommand): Promise<void> {
  return invoke('desktop', { command });
}

/** Tauri's own rejections are plain text. */
export function problemOf(error: unknown): Problem {
  if (typeof error === 'object' && error !== null && 'message' in error) {
    const code = 'code' in error && (error.code === 'noModel' || error.code === 'diskFull') ? error.code : 'other';
    return { code, message: String(error.message) };
  }
  return { code: 'other', message: String(error) };
}
