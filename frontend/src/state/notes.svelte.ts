/** Short reports of what went well, which go by themselves. */

export interface Note {
  text: string;
  action?: { label: string; run: () => void };
}

/** A little less than the host keeps a deleted chat. */
const SHOWN_MS = 9000;
const MAX_NOTES = 3;

class Notes {
  shown = $state.raw<Note[]>([]);

  add(note: Note): void {
    this.shown = [...this.shown, note].slice(-MAX_NOTES);
    setTimeout(() => this.dismiss(note), SHOWN_MS);
  }

  dismiss(note: Note): void {
    this.shown = this.shown.filter((other) => other !== note);
  }
}

export const notes = new Notes();
