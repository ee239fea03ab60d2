/** Passes the wheel and the keyboard between the page and the surfaces. */

import { tick } from 'svelte';
import type { SurfaceInput } from '../host/bindings';
import { nativeWindow } from '../host/door';
import { attempt, screen } from '../state/screen.svelte';
import { runShortcut, shortcuts } from '../state/shortcuts';
import { clipperOf, slotOf } from './placement';

/** Set only while a press of Tab moves the focus. A slot also gets focus when the window does, and must keep it then. */
let tabbing: { backwards: boolean } | null = null;

/** The view in which a shortcut opened a dialog. */
let interrupted: number | null = null;

export function noteTab(event: KeyboardEvent): void {
  // WebKitGTK has no name for the key that Shift+Tab makes.
  if (event.key !== 'Tab' && event.code !== 'Tab') return;
  tabbing = { backwards: event.shiftKey };
  setTimeout(() => (tabbing = null));
}

export function enterSurface(surface: number, backwards = false): void {
  attempt(nativeWindow({ command: 'focus', surface, backwards }));
}

export function onSlotFocus(surface: number): void {
  if (tabbing) enterSurface(surface, tabbing.backwards);
}

/** Gives the keyboard back to the view that had it, unless the dialog has sent the focus elsewhere. */
export async function resumeAfterDialog(): Promise<void> {
  const surface = interrupted;
  interrupted = null;
  await tick();
  if (surface !== null && document.activeElement === slotOf(surface)) refocus(surface);
}

export function refocus(surface: number): void {
  attempt(nativeWindow({ command: 'refocus', surface }));
}

function runShortcutFrom(surface: number, key: string): void {
  runShortcut(key);
  const { zoomIn, zoomOut, zoomReset } = shortcuts;
  if (screen.dialog) interrupted = surface;
  else if ([zoomIn, zoomOut, zoomReset].some(({ keys }) => keys.includes(key))) refocus(surface);
}

async function leave(slot: HTMLElement, backwards: boolean): Promise<void> {
  const { tabbable } = await import('tabbable');
  const stops = tabbable(document.body);
  const next = stops.at((stops.indexOf(slot) + (backwards ? -1 : 1)) % stops.length);
  const surface = next?.dataset.surface;
  next?.focus({ focusVisible: true });
  if (surface) enterSurface(Number(surface), backwards);
}

export function handleSurfaceInput(input: SurfaceInput): void {
  if (input.type === 'shortcut') runShortcutFrom(input.surface, input.key);
  const slot = slotOf(input.surface);
  if (!slot) return;
  switch (input.type) {
    case 'wheel':
      // A synthetic event does not scroll, but it tells the transcript that the user did.
      slot.dispatchEvent(new WheelEvent('wheel', { bubbles: true, deltaY: input.y }));
      clipperOf(slot).scrollBy(0, input.y);
      break;
    case 'focused':
      screen.popup = null;
      slot.focus({ preventScroll: true });
      break;
    case 'tabbedOut':
      attempt(leave(slot, input.backwards));
      break;
  }
}
