/** Laying out megabytes of text at once would freeze the window, so long text is shown a page at a time. */

export const PAGE_LENGTH = 30_000;

export function pageCount(text: string): number {
  return Math.max(1, Math.ceil(text.length / PAGE_LENGTH));
}

function startOf(text: string, page: number): number {
  const start = page * PAGE_LENGTH;
  const splitsCharacter = (text.codePointAt(start - 1) ?? 0) > 0xffff;
  return splitsCharacter ? start - 1 : start;
}

export function pageOf(text: string, page: number): string {
  return text.slice(startOf(text, page), startOf(text, page + 1));
}
