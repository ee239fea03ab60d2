import type { Question } from '../host/bindings';

function likeness({ chat, server, caller, subject }: Question): string | null {
  return subject.type === 'call' ? JSON.stringify([chat, server, caller, subject.tool, subject.providedByView]) : null;
}

/** The other calls of the same tool, by the same caller in the same chat. */
export function callsLike(question: Question, open: Question[]): Question[] {
  const wanted = likeness(question);
  return wanted === null ? [] : open.filter((other) => other.id !== question.id && likeness(other) === wanted);
}
