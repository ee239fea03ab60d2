import type { Question } from '../host/bindings';
import { t } from '../i18n';

/** The question itself. It holds nothing that a server or a view wrote: a server's name is the user's own. */
export function titleOf({ subject, caller, server }: Question): string {
  if (subject.type !== 'call') return t(`question.${subject.type}`, { server, caller });
  return t(subject.providedByView ? 'question.callViewTool' : 'question.call', { server, caller });
}
