import type { ResourceReference } from '../host/bindings';

export interface Attachment extends ResourceReference {
  name: string;
}

export class Draft {
  text = $state('');
  attachments = $state.raw<Attachment[]>([]);

  attach(attachment: Attachment): void {
    const others = this.attachments.filter(({ server, uri }) => server !== attachment.server || uri !== attachment.uri);
    this.attachments = [...others, attachment];
  }
}

// eslint-disable-next-line svelte/prefer-svelte-reactivity -- it is filled while drawing
const drafts = new Map<number | null, Draft>();

/** Each chat keeps what was typed in it; `null` is the first screen. */
export function draftOf(chat: number | null): Draft {
  const draft = drafts.get(chat) ?? new Draft();
  drafts.set(chat, draft);
  return draft;
}
