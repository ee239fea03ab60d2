/** TeX between `$`, `$$`, `\(` or `\[`, as tokens. */

import type { TokenizerExtension } from 'marked';

export interface MathsToken {
  type: 'maths';
  raw: string;
  tex: string;
  display: boolean;
}

const BLOCK = /^ {0,3}(?:\$\$((?:[^$\\]|\\[^]){1,5000})\$\$|\\\[((?:[^\\]|\\[^\]]){1,5000})\\\]) *(?:\n+|$)/y;
const DISPLAY = /^(?:\$\$((?:[^$\\`]|\\[^]){1,5000})\$\$|\\\[(\s(?:[^\\]|\\[^[\]]){1,5000})\\\])/y;
/** As in Pandoc, the dollars hug the formula and no digit follows, so prices stay prices. So does `$HOME/$USER`. */
const INLINE = /^(?:\$(?!\s)((?:[^$\\`\n]|\\.){1,1000})(?<![\s/:])\$(?![\d{])|\\\(((?:[^\\]|\\[^()]){1,1000})\\\))/y;

function read(pattern: RegExp, source: string, display: boolean): MathsToken | undefined {
  pattern.lastIndex = 0;
  const match = pattern.exec(source);
  return match ? { type: 'maths', raw: match[0], tex: match[1] ?? match[2], display } : undefined;
}

export const mathsSyntax: TokenizerExtension[] = [
  { name: 'maths', level: 'block', tokenizer: (source) => read(BLOCK, source, true) },
  {
    name: 'maths',
    level: 'inline',
    start: (source) => source.indexOf('$'),
    tokenizer: (source) => read(DISPLAY, source, true) ?? read(INLINE, source, false),
  },
];
