export interface Trigger {
  sign: '/' | '@';
  query: string;
  /** Where the sign and its query lie in the text. */
  start: number;
  end: number;
}

const MAX_QUERY = 200;

/** `/` counts at the start of the message, and `@` at the start of any word. */
export function triggerAt(text: string, caret: number): Trigger | null {
  const from = Math.max(0, caret - MAX_QUERY);
  const word = text.slice(from, caret).split(/\s/).at(-1) ?? '';
  const start = caret - word.length;
  const sign = word[0];
  const atWordStart = start === 0 || /\s/.test(text[start - 1]);
  return (sign === '/' && start === 0) || (sign === '@' && atWordStart) ? { sign, query: word.slice(1), start, end: caret } : null;
}
