import { diffLines } from 'diff';

export interface Hunk {
  kind: 'same' | 'removed' | 'added';
  text: string;
}

/** Past this many changed lines, a comparison costs more than it tells. */
const MAX_EDITS = 400;

export function difference(before: string, after: string): Hunk[] {
  const changes = diffLines(`${before}\n`, `${after}\n`, { maxEditLength: MAX_EDITS });
  if (!changes) return [{ kind: 'removed', text: before }, { kind: 'added', text: after }];
  return changes.map(({ added, removed, value }) => ({ kind: added ? 'added' : removed ? 'removed' : 'same', text: value.slice(0, -1) }));
}
