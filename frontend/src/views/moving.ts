import { tick } from 'svelte';
import type { Attachment } from 'svelte/attachments';
import type { Position } from '../host/bindings';
import { actOnView } from '../state/actions';

/** The view that the user last moved. Its old frame goes, and the keyboard would go with it. */
let moved: number | null = null;

export function moveView(view: number, position: Position): void {
  moved = view;
  actOnView(view, { type: 'move', position });
}

/** Gives the keyboard to the new frame of a view that the user moved. */
export function takeFocusIfMoved(view: number): Attachment<HTMLElement> {
  return (frame) => {
    if (moved !== view) return;
    moved = null;
    void tick().then(() => frame.focus({ preventScroll: true }));
  };
}
