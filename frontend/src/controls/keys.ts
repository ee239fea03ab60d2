/** WebKit ends a composition before it sends the Enter that confirmed it, which then has only this key code to show for it. */
const IME_KEY_CODE = 229;

export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === IME_KEY_CODE;
}

/** The index that an arrow key moves to in a list that wraps around, or `null` for any other key. */
export function stepInList(event: KeyboardEvent, index: number, length: number): number | null {
  if (length === 0 || (event.key !== 'ArrowDown' && event.key !== 'ArrowUp')) return null;
  event.preventDefault();
  return (index + (event.key === 'ArrowDown' ? 1 : length - 1)) % length;
}
