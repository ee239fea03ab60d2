/** The text of a PDF. It is read in a worker, which ends with the job. */

import { getDocument, PDFWorker } from 'pdfjs-dist/legacy/build/pdf.mjs';
import workerUrl from 'pdfjs-dist/legacy/build/pdf.worker.min.mjs?url';
import { t } from '../i18n';

export async function textOfPdf(name: string, data: Uint8Array): Promise<string> {
  let whole = true;
  /** Text in a font that needs an outside character map would be left out in silence. */
  class BinaryDataFactory {
    fetch({ kind }: { kind: string }) {
      if (kind === 'cMapUrl') whole = false;
      return Promise.reject(new Error('No character maps or fonts are bundled.'));
    }
  }

  const port = new Worker(workerUrl, { type: 'module' });
  const failure = new Promise<never>((_, reject) => (port.onerror = reject));
  const pages: string[] = [];
  try {
    const worker = PDFWorker.create({ port });
    const task = getDocument({ data, worker, BinaryDataFactory, useWorkerFetch: false, disableFontFace: true });
    const pdf = await Promise.race([task.promise, failure]);
    for (let number = 1; number <= pdf.numPages; number++) {
      const { items } = await (await pdf.getPage(number)).getTextContent();
      pages.push(items.map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : '')).join(''));
    }
  } catch (cause) {
    throw new Error(t(Object(cause).name === 'PasswordException' ? 'files.locked' : 'files.damaged', { name }), { cause });
  } finally {
    port.terminate();
  }
  const text = pages.join('\n\n').replaceAll('\0', '');
  if (!whole || !/\S/.test(text)) throw new Error(t('files.noText', { name }));
  return text;
}
