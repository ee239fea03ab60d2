/** What a bug report needs, on the clipboard. */

import { host } from '../host/door';
import { t } from '../i18n';
import { notes } from './notes.svelte';

export async function copyDiagnostics(): Promise<void> {
  const text = host('diagnostics');
  // The engine allows a write only during the click or key press, so the text has to follow.
  const item = new ClipboardItem({ 'text/plain': text.then((report) => new Blob([report], { type: 'text/plain' })) });
  await Promise.all([text, navigator.clipboard.write([item])]);
  notes.add({ text: t('diagnostics.copied') });
}
