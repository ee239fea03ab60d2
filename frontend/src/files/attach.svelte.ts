/** The three ways that files come into a draft: the picker, a paste and a drop. */

import { draftOf } from '../composer/drafts.svelte';
import { desktop } from '../host/door';
import { t } from '../i18n';
import { mirror } from '../state/mirror.svelte';
import { focusComposer } from '../state/navigation';
import { attempt, screen } from '../state/screen.svelte';

const MAX_ATTACHMENTS = 20;

export const drag = $state({ hasFiles: false });

/** One at a time, which keeps their order and bounds the memory. */
let queue: Promise<unknown> = Promise.resolve();

/** A string is the file in base64. */
export function attachFile(name: string, content: Blob | string): void {
  const draft = draftOf(mirror.chat);
  focusComposer();
  if (draft.files.length + draft.attachments.length + draft.reading.length >= MAX_ATTACHMENTS) {
    return screen.toast(t('files.tooMany', { count: MAX_ATTACHMENTS }));
  }
  draft.reading = [...draft.reading, name];
  const work = queue.then(async () => {
    const [{ prepare }, { fromBase64 }] = await Promise.all([import('./prepare'), import('./base64')]);
    const file = await prepare(name, typeof content === 'string' ? fromBase64(content) : content);
    draft.files = [...draft.files, file];
  });
  attempt(work);
  queue = Promise.allSettled([work]).then(() => (draft.reading = draft.reading.slice(1)));
}

let picker: HTMLInputElement | undefined;

export function pickFiles(): void {
  // It is kept, or it could be collected while its dialog is open.
  const input = (picker = Object.assign(document.createElement('input'), { type: 'file', multiple: true }));
  input.onchange = () => [...(input.files ?? [])].forEach((file) => attachFile(file.name, file));
  picker.click();
}

/** WebKitGTK shows a page neither copied files nor a copied picture, so the window is asked when nothing is to be seen. */
export function pasteFiles(event: ClipboardEvent): void {
  if (event.clipboardData?.getData('text/plain')) return;
  event.preventDefault();
  const files = [...(event.clipboardData?.files ?? [])];
  files.forEach((file) => attachFile(file.name, file));
  if (files.length === 0) attempt(desktop({ command: 'pasteFiles' }));
}
