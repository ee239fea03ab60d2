/** The shell's copy of the host's state. Only events change it. */

import { SvelteMap } from 'svelte/reactivity';
import type { Activity, Branch, Chat, Entry, Event, Position, Question, Server, Setup, View } from '../host/bindings';

/** One entry in a cell of its own, so that a streamed chunk redraws one row whatever the chat's length. */
export class Row {
  readonly id: number;
  entry: Entry;
  /** Whether the user unfolded or folded it. Kept here, as its element goes when it is scrolled away. */
  unfolded = $state<boolean | null>(null);

  constructor(entry: Entry) {
    this.id = entry.id;
    this.entry = $state.raw(entry);
  }
}

export class Mirror {
  setup = $state.raw<Setup | null>(null);
  /** `null` until the host has announced them. */
  chats = $state.raw<Chat[] | null>(null);
  questions = $state.raw<Question[]>([]);
  grantsRevision = $state(0);

  /** The open chat. Rows and views are kept for it alone. */
  chat = $state<number | null>(null);
  rows = $state.raw<Row[] | null>(null);
  branches = $state.raw<Branch[]>([]);
  readonly views = new SvelteMap<number, View>();

  #serverNames = $state.raw<string[]>([]);
  readonly #servers = new SvelteMap<string, Server>();
  readonly #activities = new SvelteMap<number, Activity>();
  readonly servers = $derived(this.#serverNames.flatMap((name) => this.#servers.get(name) ?? []));

  activity(chat: number | null): Activity {
    return (chat !== null && this.#activities.get(chat)) || { type: 'idle' };
  }

  row(id: number): Row | undefined {
    return this.rows?.findLast((row) => row.id === id);
  }

  /** What its server calls the tool, for people. */
  toolTitle(server: string, tool: string): string {
    return this.#servers.get(server)?.tools.find(({ name }) => name === tool)?.title || tool;
  }

  viewAt(position: Position): View | undefined {
    return [...this.views.values()].find((view) => view.position === position);
  }

  select(chat: number | null): void {
    this.chat = chat;
    this.rows = null;
    this.branches = [];
    this.views.clear();
  }

  apply(event: Event): void {
    switch (event.event) {
      case 'setup':
        this.setup = event.setup;
        break;
      case 'serverNames':
        for (const name of this.#serverNames) if (!event.names.includes(name)) this.#servers.delete(name);
        this.#serverNames = event.names;
        break;
      case 'server':
        this.#servers.set(event.server.name, event.server);
        break;
      case 'chats':
        this.chats = event.chats;
        break;
      case 'chat':
        this.chats = [event.chat, ...this.#chatsWithout(event.chat.id)].sort((a, b) => b.updatedAt - a.updatedAt);
        break;
      case 'chatDeleted':
        this.chats = this.#chatsWithout(event.chat);
        this.#activities.delete(event.chat);
        if (event.chat === this.chat) this.select(null);
        break;
      case 'transcript':
        if (event.chat === this.chat) this.rows = event.entries.map((entry) => new Row(entry));
        break;
      case 'branches':
        if (event.chat === this.chat) this.branches = event.branches;
        break;
      case 'views':
        if (event.chat !== this.chat) break;
        this.views.clear();
        for (const view of event.views) this.views.set(view.id, view);
        break;
      case 'entry':
        if (event.entry.chat === this.chat) this.#putEntry(event.entry);
        break;
      case 'text':
        if (event.chat === this.chat) this.#append(event.entry, 'text', event.text);
        break;
      case 'thought':
        if (event.chat === this.chat) this.#append(event.entry, 'reasoning', event.text);
        break;
      case 'activity':
        this.#activities.set(event.chat, event.activity);
        break;
      case 'view':
        if (event.view.chat === this.chat) this.views.set(event.view.id, event.view);
        break;
      case 'question':
        this.questions = [...this.#questionsWithout(event.question.id), event.question].sort((a, b) => a.id - b.id);
        break;
      case 'questionClosed':
        this.questions = this.#questionsWithout(event.question);
        break;
      case 'grantsChanged':
        this.grantsRevision += 1;
        break;
    }
  }

  #chatsWithout(id: number): Chat[] {
    return (this.chats ?? []).filter((chat) => chat.id !== id);
  }

  #questionsWithout(id: number): Question[] {
    return this.questions.filter((question) => question.id !== id);
  }

  #putEntry(entry: Entry): void {
    // The transcript that is on its way will hold it.
    if (!this.rows) return;
    const index = this.rows.findLastIndex((row) => row.id <= entry.id);
    if (this.rows[index]?.id === entry.id) this.rows[index].entry = entry;
    else this.rows = this.rows.toSpliced(index + 1, 0, new Row(entry));
  }

  #append(id: number, part: 'text' | 'reasoning', text: string): void {
    const row = this.row(id);
    if (row?.entry.body.kind !== 'reply') return;
    row.entry = { ...row.entry, body: { ...row.entry.body, [part]: row.entry.body[part] + text } };
  }
}

export const mirror = new Mirror();
