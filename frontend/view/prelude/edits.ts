import { notify } from './host';

const SAMPLE_LENGTH = 64;

/** The host keeps a view awake until it has seen the user's input in something that the view saved. */
export function reportEdits(): void {
  const numbers = new WeakMap<EventTarget, number>();
  let lastNumber = 0;

  function reportEdit(field: EventTarget, text: string): void {
    if (!numbers.has(field)) numbers.set(field, ++lastNumber);
    notify('vitrine/edited', { field: numbers.get(field), text });
  }

  function onInput(event: Event): void {
    const [field] = event.composedPath();
    if (event.isTrusted && field) reportEdit(field, event.type === 'input' ? textBeforeCaret(field) : '');
  }

  addEventListener('input', onInput, true);
  // Rich editors and canvases take keys and pastes themselves, and so raise no `input`.
  addEventListener('beforeinput', onInput, true);
  addEventListener('paste', onInput, true);
  addEventListener('keydown', (event) => isTyping(event) && onInput(event), true);
  // What is typed in a nested frame cannot be seen from here.
  addEventListener('blur', () => {
    if (document.activeElement instanceof HTMLIFrameElement) reportEdit(document.activeElement, '');
  });
}

function isTyping({ key, ctrlKey, metaKey }: KeyboardEvent): boolean {
  return /^\S$/u.test(key) && !ctrlKey && !metaKey;
}

function textBeforeCaret(field: EventTarget): string {
  const sample = (text: string, caret: number) =>
    text.slice(Math.max(0, caret - SAMPLE_LENGTH), caret).replace(/\p{Surrogate}/gu, '');
  if (field instanceof HTMLTextAreaElement || field instanceof HTMLInputElement) {
    const isTyped = /^(text|textarea|search|url|tel|email|password|number)$/.test(field.type);
    return isTyped ? sample(field.value, field.selectionEnd ?? field.value.length) : '';
  }
  const selection = getSelection();
  const isEditable = field instanceof HTMLElement && field.isContentEditable;
  return isEditable && selection?.focusNode instanceof Text
    ? sample(selection.focusNode.data, selection.focusOffset)
    : '';
}
