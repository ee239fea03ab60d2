/** Short reports of what went well, which go by themselves. */

export interface Note {
  text: string;
  /** `extend` keeps the action possible for as long again as a note is shown. */
  action?: { label: string; run: () => void; extend: () => void };
}

/** A little less than the host keeps a deleted chat. */
const SHOWN_MS = 9000;
const RENEWAL_MS = SHOWN_MS / 3;
const MAX_NOTES = 3;

class Notes {
  shown = $state.raw<Note[]>([]);
  #timers = new WeakMap<Note, ReturnType<typeof setTimeout>>();

  add(note: Note): void {
    this.shown = [...this.shown, note].slice(-MAX_NOTES);
    this.#time(note, false);
  }

  /** A note stays while it is held, and gets its full time again afterwards. */
  hold(note: Note, isHeld: boolean): void {
    if (!this.shown.includes(note)) return;
    note.action?.extend();
    this.#time(note, isHeld);
  }

  dismiss(note: Note): void {
    this.shown = this.shown.filter((other) => other !== note);
  }

  #time(note: Note, isHeld: boolean): void {
    clearTimeout(this.#timers.get(note));
    this.#timers.set(note, isHeld ? setTimeout(() => this.hold(note, true), RENEWAL_MS) : setTimeout(() => this.dismiss(note), SHOWN_MS));
  }
}

export const notes = new Notes();
