import type { Attachment } from 'svelte/attachments';
import { on } from 'svelte/events';
import { t } from '../i18n';
import { screen } from '../state/screen.svelte';

const KEY_STEP = 24;
const MENU_STEP = 120;
/** A pointer that strays no further has clicked. */
const CLICK_SLOP = 3;
const ARROWS = [
  { key: 'ArrowLeft', label: 'drag.left', x: -1, y: 0 },
  { key: 'ArrowRight', label: 'drag.right', x: 1, y: 0 },
  { key: 'ArrowUp', label: 'drag.up', x: 0, y: -1 },
  { key: 'ArrowDown', label: 'drag.down', x: 0, y: 1 },
] as const;

/**
 * Makes a handle for the pointer and the arrow keys. For those who cannot drag, a click offers steps in a menu.
 * `begin` gives the function that takes the distance moved since.
 */
export function draggable(begin: () => (x: number, y: number) => void): Attachment<HTMLElement> {
  return (handle) => {
    let drag: { x: number; y: number; move: (x: number, y: number) => void } | null = null;
    let dragged = false;
    const listeners = [
      on(handle, 'pointerdown', (event) => {
        if (event.button !== 0) return;
        handle.setPointerCapture(event.pointerId);
        dragged = false;
        drag = { x: event.clientX, y: event.clientY, move: begin() };
      }),
      on(handle, 'pointermove', (event) => {
        if (!drag) return;
        const [x, y] = [event.clientX - drag.x, event.clientY - drag.y];
        dragged ||= Math.hypot(x, y) > CLICK_SLOP;
        if (dragged) drag.move(x, y);
      }),
      on(handle, 'click', (event) => {
        if (dragged && event.detail > 0) return;
        const arrows = ARROWS.filter(({ y }) => y === 0 || handle.ariaOrientation !== 'vertical');
        const items = arrows.map(({ label, x, y }) => ({ label: t(label), run: () => begin()(x * MENU_STEP, y * MENU_STEP) }));
        screen.togglePopup({ type: 'menu', anchor: handle, label: handle.ariaLabel ?? t('view.resize'), items });
      }),
      on(handle, 'lostpointercapture', () => (drag = null)),
      on(handle, 'keydown', (event) => {
        const arrow = ARROWS.find(({ key }) => key === event.key);
        if (!arrow) return;
        event.preventDefault();
        begin()(arrow.x * KEY_STEP, arrow.y * KEY_STEP);
      }),
    ];
    return () => listeners.forEach((remove) => remove());
  };
}
