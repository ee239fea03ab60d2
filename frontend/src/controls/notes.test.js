import { flushSync, mount, unmount } from 'svelte';
import { expect, test, vi } from 'vitest';
import { notes } from '../state/notes.svelte';
import Notes from './Notes.svelte';

vi.mock('../host/door', () => ({ host: async () => {}, nativeWindow: async () => {} }));

test('Undo stays, and stays possible, while the pointer or the focus is on it', () => {
  vi.useFakeTimers();
  const shown = mount(Notes, { target: document.body });
  const keptFor = 10_000;
  let purgeAt = Date.now() + keptFor;
  const extend = () => Date.now() < purgeAt && (purgeAt = Date.now() + keptFor);
  flushSync(() => notes.add({ text: 'Deleted', action: { label: 'Undo', run() {}, extend } }));
  const note = document.querySelector('.floating');
  const steps = [['pointerenter', 60_000], ['focusin', 0], ['pointerleave', 60_000], ['focusout', 8000]];
  for (const [event, milliseconds] of steps) {
    note.dispatchEvent(new Event(event));
    flushSync(() => vi.advanceTimersByTime(milliseconds));
    expect([note.isConnected, Date.now() < purgeAt]).toEqual([true, true]);
  }
  flushSync(() => vi.advanceTimersByTime(1000));
  expect(note.isConnected).toBe(false);
  unmount(shown);
});
