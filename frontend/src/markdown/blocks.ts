/** Markdown as tokens. They are drawn as elements and text, never as HTML, so only what `Tokens.svelte` lists can appear. */

import { Lexer, Marked, type Token } from 'marked';
import remend from 'remend';
import { mathsSyntax } from './maths-syntax';

/** The last block may still grow, and may yet join the one before it, as a list's next item does. */
const OPEN_BLOCKS = 2;

/** Pairing marks takes quadratic time, so a paragraph with more of them than anyone would write stays plain. */
const MAX_MARKS = 1000;

/** Matches at the start alone. Given only `^`, JavaScriptCore tries some patterns at every later position too. */
class AnchoredPattern extends RegExp {
  constructor(pattern: RegExp) {
    super(pattern.source, `${pattern.flags}y`);
  }

  override exec(text: string): RegExpExecArray | null {
    this.lastIndex = 0;
    return super.exec(text);
  }
}

// Each rule is run on the rest of the text for every block, which would otherwise take quadratic time.
const blockRules: Record<string, RegExp> = Lexer.rules.block.gfm;
for (const [name, rule] of Object.entries(blockRules)) blockRules[name] = new AnchoredPattern(rule);

const OPTIONS = new Marked({ extensions: mathsSyntax }).defaults;

class BoundedLexer extends Lexer {
  override inlineTokens(source: string, tokens: Token[] = []): Token[] {
    if (source.split(/[*_~[]/, MAX_MARKS + 1).length <= MAX_MARKS) return super.inlineTokens(source, tokens);
    tokens.push({ type: 'text', raw: source, text: source });
    return tokens;
  }
}

export function parse(source: string): Token[] {
  try {
    return new BoundedLexer({ ...OPTIONS }).lex(source);
  } catch {
    // Nesting deep enough to overflow the stack.
    return [{ type: 'html', raw: source, text: source, block: true, pre: false }];
  }
}

/** Parses a growing text at a cost that depends on its last blocks alone. */
export class StreamParser {
  #settled: Token[] = [];
  #offset = 0;

  /** `source` must begin with the text given before. */
  parse(source: string): Token[] {
    const tail = source.slice(this.#offset).replace(/\r\n?/g, '\n');
    const tokens = parse(tail);
    const starts = tokens.flatMap((token, index) => (token.type !== 'space' && tokens[index - 1]?.raw.endsWith('\n\n') ? index : []));
    const firstOpen = starts.at(-OPEN_BLOCKS) ?? 0;
    const open = tokens.slice(firstOpen);
    const openText = open.map(({ raw }) => raw).join('');
    const blocks = [...this.#settled, ...tokens.slice(0, firstOpen)];
    if (firstOpen > 0 && source.endsWith(openText)) {
      this.#settled = blocks;
      this.#offset = source.length - openText.length;
    }
    const last = open.at(-1);
    if (last?.type !== 'paragraph') return [...blocks, ...open];
    return [...blocks, ...open.slice(0, -1), ...parse(remend(last.raw, { linkMode: 'text-only', katex: false }))];
  }
}
