import type { Attachment } from 'svelte/attachments';
import { on } from 'svelte/events';

/** How far from the end still counts as being there. */
const SLACK = 8;

/** Keeps a scroller at its end while its content grows, until the user leaves the end. */
export class Follower {
  following = $state(true);
  #scroller: HTMLElement | undefined;
  #top = 0;
  #height = 0;
  #shifts = 0;

  resume(): void {
    this.following = true;
    this.#settle();
  }

  /** For content that grows by the user's own hand, and should stay under it. */
  pause(): void {
    this.following = false;
  }

  /** The room around the scroller is about to change. If it grows and shrinks within a frame, the position moves up by itself. */
  expectShift(): void {
    this.#shifts += 1;
    requestAnimationFrame(() => requestAnimationFrame(() => (this.#shifts -= 1)));
  }

  #atEnd(scroller: HTMLElement): boolean {
    return scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight <= SLACK;
  }

  #settle(): void {
    const scroller = this.#scroller;
    if (!scroller) return;
    if (this.following) scroller.scrollTop = scroller.scrollHeight;
    else this.following = this.#atEnd(scroller);
    this.#top = scroller.scrollTop;
    this.#height = scroller.scrollHeight;
  }

  #scrolled(scroller: HTMLElement): void {
    const movedUp = scroller.scrollTop < this.#top && !(this.following && this.#shifts > 0);
    // The position also moves when rows turn out taller or shorter than was guessed; the height changes with it then.
    if (movedUp && scroller.scrollHeight === this.#height && !this.#atEnd(scroller)) this.following = false;
    else if (!movedUp && this.#atEnd(scroller)) this.following = true;
    if (this.following) this.#settle();
    this.#top = scroller.scrollTop;
  }

  /** The engine would glide there, and be stopped by the first row that is measured on the way. */
  #jump(scroller: HTMLElement, event: KeyboardEvent): void {
    const inField = event.target instanceof Element && event.target.matches('input, textarea, audio');
    if (inField || event.shiftKey || (event.key !== 'Home' && event.key !== 'End')) return;
    event.preventDefault();
    if (event.key === 'End') return this.resume();
    this.pause();
    scroller.scrollTop = 0;
  }

  readonly attach: Attachment<HTMLElement> = (scroller) => {
    this.#scroller = scroller;
    const resizes = new ResizeObserver(() => this.#settle());
    for (const element of [scroller, ...scroller.children]) resizes.observe(element);
    const listeners = [
      on(scroller, 'scroll', () => this.#scrolled(scroller)),
      on(scroller, 'keydown', (event) => this.#jump(scroller, event)),
      on(scroller, 'wheel', ({ deltaY }) => deltaY < 0 && scroller.scrollTop > 0 && this.pause(), { passive: true }),
    ];
    return () => {
      resizes.disconnect();
      listeners.forEach((remove) => remove());
    };
  };
}
