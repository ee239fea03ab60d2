/** Finding text in entries. The transcript draws only the rows in sight, so the engine's own find would miss the rest. */

import type { Entry } from '../host/bindings';

export interface Match {
  entry: number;
  /** Which of the entry's matches it is. */
  nth: number;
}

/** Case and the amount of white space do not count, and nothing in the query is syntax. */
export function patternOf(query: string): RegExp | null {
  const words = query.split(/\s+/).filter(Boolean);
  return words.length > 0 ? new RegExp(words.map((word) => word.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')).join('\\s+'), 'giu') : null;
}

/** Close to what a reader sees of Markdown, at a small part of the cost of parsing it. */
export function withoutMarks(markdown: string): string {
  const parts = markdown.split(/(^ *```.*\n[^]*?(?:^ *```|$(?![^]))|`[^`\n]+`)/m);
  const code = (part: string) => part.replace(/^ *```.*\n| *```$|^`|`$/g, '');
  const prose = (part: string) => part.replace(/\[([^[\]\n]*)\]\([^()\s]*\)/g, '$1').replace(/\*\*|~~/g, '');
  return parts.map((part, index) => (index % 2 ? code(part) : prose(part))).join('');
}

const texts = new WeakMap<Entry, string>();

function textOf(entry: Entry): string {
  const { body } = entry;
  const text = texts.get(entry) ?? (body.kind === 'message' ? body.text : body.kind === 'reply' ? withoutMarks(body.text) : '');
  texts.set(entry, text);
  return text;
}

export function matchesIn(entries: Entry[], pattern: RegExp): Match[] {
  return entries.flatMap((entry) => textOf(entry).match(pattern)?.map((_, nth) => ({ entry: entry.id, nth })) ?? []);
}

/** The matches in a row as it is drawn. One may span several elements. */
export function rangesIn(row: Element, pattern: RegExp): Range[] {
  const drawn = row.querySelector('.bubble, .markdown');
  if (!drawn) return [];
  const walker = document.createTreeWalker(drawn, NodeFilter.SHOW_TEXT);
  const nodes: { node: Node; start: number }[] = [];
  let text = '';
  for (let node; (node = walker.nextNode()); ) {
    if (node.parentElement?.closest('.caption')) continue;
    nodes.push({ node, start: text.length });
    text += node.nodeValue;
  }
  let index = 0;
  function pointAt(offset: number, isEnd: boolean): [Node, number] {
    while (index + 1 < nodes.length && nodes[index + 1].start + Number(isEnd) <= offset) index++;
    return [nodes[index].node, offset - nodes[index].start];
  }
  return Array.from(text.matchAll(pattern), (match) => {
    const range = new Range();
    range.setStart(...pointAt(match.index, false));
    range.setEnd(...pointAt(match.index + match[0].length, true));
    return range;
  });
}
