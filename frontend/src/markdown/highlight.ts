/** Code as runs of text with a kind. No HTML is made. */

import { common, createLowlight } from 'lowlight';

export interface Run {
  text: string;
  /** highlight.js's classes for it. */
  kind: string;
}

/** Some grammars take quadratic time, so code with longer lines than people read stays plain. */
const MAX_LINE = 1000;

const lowlight = createLowlight(common);
lowlight.registerAlias({ xml: ['svelte', 'vue'], json: ['json5', 'jsonl'] });

type Node = ReturnType<typeof lowlight.highlight>['children'][number];

function runsOf(nodes: Node[], kind: string): Run[] {
  return nodes.flatMap((node) => {
    if (node.type === 'element') return runsOf(node.children, [node.properties.className].flat().join(' '));
    return node.type === 'text' ? { text: node.value, kind } : [];
  });
}

/** No runs if it stays plain. */
export function highlight(code: string, language: string): Run[] {
  if (!lowlight.registered(language) || code.split('\n').some(({ length }) => length > MAX_LINE)) return [];
  return runsOf(lowlight.highlight(language, code).children, '');
}
