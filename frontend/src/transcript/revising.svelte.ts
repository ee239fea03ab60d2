/** Editing a message and changing versions. It is kept here, as a row's element goes when it is scrolled away. */

import { finder } from '../find/finder.svelte';
import { mirror, type Row } from '../state/mirror.svelte';

class Revising {
  /** What has been typed, by the id of the message that it will replace. */
  edits = $state<Record<number, string>>({});
  /** The entry whose editor or switcher takes the keyboard as it appears. */
  wantsKeyboard: number | null = null;
  /** What is older than this came with a change of version, and was not just sent. */
  switchedAt = 0;

  edit({ id, entry: { body } }: Row): void {
    if (body.kind !== 'message') return;
    this.edits[id] ??= body.text;
    this.wantsKeyboard = id;
  }

  editLastMessage(): void {
    const row = mirror.rows?.findLast(({ entry: { body } }) => body.kind === 'message' && body.source.type === 'user');
    if (!row) return;
    this.edit(row);
    finder.target = { entry: row.id, nth: 0 };
  }

  takeKeyboard(entry: number): boolean {
    if (this.wantsKeyboard !== entry) return false;
    this.wantsKeyboard = null;
    return true;
  }
}

export const revising = new Revising();
