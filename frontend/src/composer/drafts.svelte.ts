import type { DraftAttachments, File, NamedResource } from '../host/bindings';
import { host, problemOf } from '../host/door';
import { inTurn } from '../state/saving';
import { attempt, screen } from '../state/screen.svelte';

export type Attachment = NamedResource;

/** The disk may be full for a while. */
const RETRY_MS = 2000;

export class Draft {
  #text = $state('');
  #attached = $state.raw<DraftAttachments>({ resources: [], files: [] });
  /** The names of the files that are still being read. */
  reading = $state.raw<string[]>([]);
  /** Until the stored text is here, saving would overwrite it. */
  #save: ((text: string) => void) | undefined;
  /** What is on its way out. It is saved with the rest until the host has stored it as a message. */
  #leaving = '';
  #retry: ReturnType<typeof setTimeout> | undefined;
  #isFailing = false;
  #saveAttached: ((attached: DraftAttachments) => void) | undefined;

  constructor(chat: number | null) {
    attempt(this.#load(chat));
    attempt(this.#loadAttached(chat));
  }

  async #load(chat: number | null): Promise<void> {
    const stored = await host('draft', { chat });
    this.#save = inTurn((text: string) => this.#store(chat, text));
    if (this.#text) this.text = stored + this.#text;
    else this.#text = stored;
  }

  async #store(chat: number | null, text: string): Promise<void> {
    clearTimeout(this.#retry);
    const problem = await host('set_draft', { chat, text }).then(() => undefined, problemOf);
    if (problem && !this.#isFailing) screen.toast(problem.message);
    this.#isFailing = problem !== undefined;
    if (problem?.code === 'diskFull') this.#retry = setTimeout(() => this.#saveNow(), RETRY_MS);
  }

  #saveNow(): void {
    this.#save?.(this.#leaving + this.#text);
  }

  /** Empties the field at once. If `send` fails, the text comes back. */
  async handOver(send: (text: string) => Promise<unknown>): Promise<void> {
    [this.#leaving, this.#text] = [this.#text, ''];
    try {
      await send(this.#leaving);
    } catch (error) {
      this.#text = this.#leaving + this.#text;
      throw error;
    } finally {
      this.#leaving = '';
      this.#saveNow();
    }
  }

  async #loadAttached(chat: number | null): Promise<void> {
    const stored = await host('draft_attachments', { chat });
    const { resources, files } = this.#attached;
    this.#attached = { resources: [...stored.resources, ...resources], files: [...stored.files, ...files] };
    const save = (attachments: DraftAttachments) => host('set_draft_attachments', { chat, attachments });
    this.#saveAttached = inTurn((attached) => save(attached).catch((error) => screen.toast(problemOf(error).message)));
    if (resources.length + files.length > 0) this.#saveAttached(this.#attached);
  }

  #changeAttached(change: Partial<DraftAttachments>): void {
    const changed = (this.#attached = { ...this.#attached, ...change });
    // Sending empties both lists, and only the outcome is worth writing.
    queueMicrotask(() => this.#attached === changed && this.#saveAttached?.(changed));
  }

  get attachments(): Attachment[] {
    return this.#attached.resources;
  }

  set attachments(resources: Attachment[]) {
    this.#changeAttached({ resources });
  }

  get files(): File[] {
    return this.#attached.files;
  }

  set files(files: File[]) {
    this.#changeAttached({ files });
  }

  get text(): string {
    return this.#text;
  }

  /** It is saved at once, so that even a crash loses nothing. */
  set text(text: string) {
    this.#text = text;
    this.#saveNow();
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
