import { SvelteSet } from 'svelte/reactivity';
import { SchemaForm } from '../forms/form.svelte';
import type { Answer, Question, Scope } from '../host/bindings';
import { mirror } from '../state/mirror.svelte';

/** An answer in the making. */
export class DraftAnswer {
  readonly refused: SvelteSet<string>;
  readonly form: SchemaForm | null;
  readOnlyTools = $state(false);

  constructor({ access, viewTools, subject }: Question) {
    this.refused = new SvelteSet([...access, ...viewTools].filter(({ ticked }) => !ticked).map(({ key }) => key));
    this.form = subject.type === 'form' ? new SchemaForm(subject.schema) : null;
  }

  /** `null` while the form has errors. */
  allow(scope: Scope): Answer | null {
    const content = this.form?.submit() ?? null;
    if (this.form && !content) return null;
    return { allow: true, scope, readOnlyTools: this.readOnlyTools && scope !== 'once', refused: [...this.refused], content: content as never };
  }

  deny(): Answer {
    return { allow: false, scope: 'once', readOnlyTools: false, refused: [], content: null };
  }
}

// eslint-disable-next-line svelte/prefer-svelte-reactivity -- nothing is drawn from it
const drafts = new Map<number, DraftAnswer>();

/** What was typed or ticked outlasts a visit to another chat. */
export function draftAnswer(question: Question): DraftAnswer {
  for (const id of drafts.keys()) if (!mirror.questions.some((open) => open.id === id)) drafts.delete(id);
  const draft = drafts.get(question.id) ?? new DraftAnswer(question);
  drafts.set(question.id, draft);
  return draft;
}
