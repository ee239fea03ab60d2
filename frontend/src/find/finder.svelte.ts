import { tick } from 'svelte';
import { mirror } from '../state/mirror.svelte';
import { screen } from '../state/screen.svelte';
import type { Match } from './matches';

export const FIND_ID = 'find';

class Finder {
  /** The chat that the bar is open in. */
  #chat = $state<number | null>(null);
  query = $state('');
  /** What the transcript brings into sight. With no such match, it is the entry's row. */
  target = $state.raw<Match | null>(null);

  get isOpen(): boolean {
    return this.#chat !== null && this.#chat === mirror.chat;
  }

  open(): void {
    if (mirror.chat === null) return;
    if (!this.isOpen) this.target = null;
    this.#chat = mirror.chat;
    screen.settings = null;
    void tick().then(() => {
      const field = document.getElementById(FIND_ID) as HTMLInputElement | null;
      field?.focus();
      field?.select();
    });
  }

  /** For a hit of the search across chats, whose chat is open. */
  openAt(entry: number, query: string): void {
    this.open();
    this.query = query;
    this.target = { entry, nth: 0 };
  }

  close(): void {
    this.#chat = null;
    this.target = null;
  }
}

export const finder = new Finder();
