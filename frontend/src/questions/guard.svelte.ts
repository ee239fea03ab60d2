import { untrack } from 'svelte';
import type { Attachment } from 'svelte/attachments';
import { on } from 'svelte/events';
import { screen } from '../state/screen.svelte';

export const DEAF_MS = 500;

/**
 * Makes buttons deaf to a click that was meant for whatever was there before:
 * one that begins within half a second of their appearing, moving or being uncovered.
 */
export class ClickGuard {
  deaf = $state(true);

  /** For the element that holds the buttons. */
  readonly watch: Attachment<HTMLElement> = (element) => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    let place = '';
    let pressedWhileDeaf = false;

    const restart = () => {
      this.deaf = pressedWhileDeaf = true;
      clearTimeout(timer);
      // Counted from the frame that shows it, however late that comes.
      const pending = (timer = setTimeout(() =>
        requestAnimationFrame(() => {
          if (timer === pending) timer = setTimeout(() => (this.deaf = false), DEAF_MS);
        }),
      ));
    };
    const checkPlace = () => {
      const { x, y } = element.getBoundingClientRect();
      const now = `${Math.round(x)} ${Math.round(y)}`;
      if (now !== place) restart();
      place = now;
    };
    const press = () => {
      checkPlace();
      pressedWhileDeaf = this.deaf;
    };
    const click = (event: MouseEvent) => {
      checkPlace();
      // A screen reader's click has no press before it.
      if (!this.deaf && !(pressedWhileDeaf && event.detail > 0)) return;
      event.preventDefault();
      event.stopImmediatePropagation();
    };
    const ignoreHeldKey = (event: KeyboardEvent) => event.repeat && ['Enter', ' '].includes(event.key) && event.preventDefault();

    // Whatever moves it resizes one of its ancestors or scrolls. Anything else is caught at the press.
    const resizes = new ResizeObserver(checkPlace);
    for (let box: Element | null = element; box; box = box.parentElement) resizes.observe(box);
    const listeners = [
      on(element, 'pointerdown', press, { capture: true }),
      on(element, 'keydown', ignoreHeldKey, { capture: true }),
      on(element, 'click', click, { capture: true }),
      on(window, 'scroll', checkPlace, { capture: true, passive: true }),
    ];
    const covered = $derived(screen.dialog !== null || screen.popup !== null);
    $effect(() => {
      void covered;
      untrack(restart);
    });

    return () => {
      clearTimeout(timer);
      timer = undefined;
      resizes.disconnect();
      listeners.forEach((remove) => remove());
    };
  };
}
