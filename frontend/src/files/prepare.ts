/** Turns a file of the user's into one that every model takes: a small enough image, or text. */

import type { File as Prepared } from '../host/bindings';
import { t } from '../i18n';
import { notes } from '../state/notes.svelte';
import { toBase64 } from './base64';
import { fitImage, imageType } from './image';

const MAX_FILE_BYTES = 50e6;
const MAX_TEXT_BYTES = 10e6;
/** What the host gives the model of a message's attachments. */
const MODEL_BUDGET_BYTES = 400e3;

export async function prepare(name: string, file: Blob): Promise<Prepared> {
  refuseAbove(MAX_FILE_BYTES, name, file);
  if (file.size === 0) throw new Error(t('files.empty', { name }));
  const bytes = new Uint8Array(await file.arrayBuffer());
  // A name's ending is often wrong, and providers refuse an image whose stated type is.
  const start = String.fromCharCode(...bytes.subarray(0, 12));
  if (start.startsWith('%PDF-')) {
    const { textOfPdf } = await import('./pdf');
    const text = await textOfPdf(name, bytes);
    notes.add({ text: t('files.pdfText', { name }) });
    return asText(name, new Blob([text]));
  }
  const type = imageType(start);
  if (!type && isText(bytes)) return asText(name, file);
  return fitImage(name, file, type).catch(() => {
    throw new Error(t(type ? 'files.damaged' : 'files.unknown', { name }));
  });
}

function refuseAbove(limit: number, name: string, { size }: Blob): void {
  if (size > limit) throw new Error(t('files.tooLarge', { name, megabytes: limit / 1e6 }));
}

function isText(bytes: Uint8Array): boolean {
  try {
    return !new TextDecoder('utf-8', { fatal: true }).decode(bytes).includes('\0');
  } catch {
    return false;
  }
}

async function asText(name: string, text: Blob): Promise<Prepared> {
  refuseAbove(MAX_TEXT_BYTES, name, text);
  if (text.size > MODEL_BUDGET_BYTES) notes.add({ text: t('files.cut', { name, kilobytes: MODEL_BUDGET_BYTES / 1e3 }) });
  return { name, mimeType: 'text/plain', base64: await toBase64(text) };
}
