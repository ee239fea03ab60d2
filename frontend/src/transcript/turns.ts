/** Where turns and their other versions lie in a transcript. */

import type { Body, Branch } from '../host/bindings';
import type { Row } from '../state/mirror.svelte';

function isUsers(body: Body): boolean {
  return body.kind === 'message' || (body.kind === 'call' && body.caller === 'user');
}

/** If a turn ends with this row, the index of the message that began it. */
export function turnEndingAt(rows: Row[], index: number): number | null {
  const next = rows[index + 1];
  if (!rows[index] || (next && !isUsers(next.entry.body))) return null;
  let start = index;
  while (start > 0 && !isUsers(rows[start].entry.body)) start--;
  // A message that another follows at once has no answer to act on.
  return rows[start].entry.body.kind === 'message' && (start < index || !next) ? start : null;
}

/** All that the model said in these rows, as Markdown. */
export function repliesIn(rows: Row[]): string {
  return rows.flatMap(({ entry: { body } }) => (body.kind === 'reply' && /\S/.test(body.text) ? body.text : [])).join('\n\n');
}

export function lastReply(rows: Row[]): string {
  return repliesIn(rows.slice(rows.findLastIndex(({ entry }) => entry.body.kind === 'message') + 1));
}

/** The first entries of the ways on from `after`, oldest first. `shown` is that of the one in the transcript. */
export function versionsAfter(branches: Branch[], after: number, shown: number): number[] {
  const others = branches.filter((branch) => branch.after === after).map(({ first }) => first);
  return [...new Set([...others, shown])].sort((a, b) => a - b);
}
