import type { File, ResourceReference } from '../host/bindings';
import { host, problemOf } from '../host/door';
import { inTurn } from '../state/saving';
import { attempt, screen } from '../state/screen.svelte';

export interface Attachment extends ResourceReference {
  name: string;
}

export class Draft {
  #text = $state('');
  attachments = $state.raw<Attachment[]>([]);
  files = $state.raw<File[]>([]);
  /** The names of the files that are still being read. */
  reading = $state.raw<string[]>([]);
  /** Until the stored text is here, saving would overwrite it. */
  #save: ((text: string) => void) | undefined;

  constructor(chat: number | null) {
    attempt(this.#load(chat));
  }

  async #load(chat: number | null): Promise<void> {
    const stored = await host('draft', { chat });
    this.#save = inTurn((text: string) => host('set_draft', { chat, text }).catch((error) => screen.toast(problemOf(error).message)));
    if (this.#text) this.text = stored + this.#text;
    else this.#text = stored;
  }

  get text(): string {
    return this.#text;
  }

  /** It is saved at once, so that even a crash loses nothing. */
  set text(text: string) {
    this.#text = text;
    this.#save?.(text);
  }

  get isEmpty(): boolean {
    return !/\S/.test(this.#text) && this.attachments.length + this.files.length === 0;
  }

  attach(attachment: Attachment): void {
    const others = this.attachments.filter(({ server, uri }) => server !== attachment.server || uri !== attachment.uri);
    this.attachments = [...others, attachment];
  }
}

// eslint-disable-next-line svelte/prefer-svelte-reactivity -- it is filled while drawing
const drafts = new Map<number | null, Draft>();

/** Each chat keeps what was typed in it; `null` is the first screen. */
export function draftOf(chat: number | null): Draft {
  const draft = drafts.get(chat) ?? new Draft(chat);
  drafts.set(chat, draft);
  return draft;
}
