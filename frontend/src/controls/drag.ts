import type { Attachment } from 'svelte/attachments';
import { on } from 'svelte/events';

const KEY_STEP = 24;
const ARROWS: Record<string, [number, number]> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** Makes a handle for the pointer and the arrow keys. `begin` gives the function that takes the distance moved since. */
export function draggable(begin: () => (x: number, y: number) => void): Attachment<HTMLElement> {
  return (handle) => {
    let drag: { x: number; y: number; move: (x: number, y: number) => void } | null = null;
    const listeners = [
      on(handle, 'pointerdown', (event) => {
        if (event.button !== 0) return;
        handle.setPointerCapture(event.pointerId);
        drag = { x: event.clientX, y: event.clientY, move: begin() };
      }),
      on(handle, 'pointermove', (event) => drag?.move(event.clientX - drag.x, event.clientY - drag.y)),
      on(handle, 'lostpointercapture', () => (drag = null)),
      on(handle, 'keydown', (event) => {
        const arrow = ARROWS[event.key];
        if (!arrow) return;
        event.preventDefault();
        begin()(arrow[0] * KEY_STEP, arrow[1] * KEY_STEP);
      }),
    ];
    return () => listeners.forEach((remove) => remove());
  };
}
