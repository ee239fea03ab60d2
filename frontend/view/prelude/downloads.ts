import { notify, report } from './host';

/** The CSP lets nothing fetch a `blob:` URL, so the blobs themselves are kept, for as long as the engine keeps them. */
const blobs = new Map<string, Blob>();

export function keepBlobs(): void {
  const { createObjectURL, revokeObjectURL } = URL;
  URL.createObjectURL = (object) => {
    const url = createObjectURL(object);
    if (object instanceof Blob) blobs.set(url, object);
    return url;
  };
  URL.revokeObjectURL = (url) => {
    blobs.delete(url);
    revokeObjectURL(url);
  };
}

export function isLocalFile(url: URL): boolean {
  return url.protocol === 'blob:' || url.protocol === 'data:';
}

export function download(url: URL, name: string): void {
  const address = url.href.split('#')[0] ?? '';
  const file = url.protocol === 'blob:' ? blobs.get(address) : decodeDataUrl(address);
  if (!file) return report('error', { message: 'A download failed: its URL was revoked or is malformed.' });
  const reader = new FileReader();
  reader.onload = () => {
    const encoded = String(reader.result);
    notify('vitrine/download', {
      name: name || (file instanceof File ? file.name : 'download'),
      mimeType: file.type || 'application/octet-stream',
      blob: file.size ? encoded.slice(encoded.lastIndexOf(',') + 1) : '',
    });
  };
  reader.readAsDataURL(file);
}

function decodeDataUrl(url: string): Blob | undefined {
  const [header, type, base64] = /^data:([^,]*?)(;\s*base64\s*)?,/i.exec(url) ?? [];
  if (!header) return undefined;
  // One character for each byte: decodeURIComponent would refuse bytes that are not UTF-8.
  const body = url.slice(header.length).replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
  try {
    const bytes = Uint8Array.from(base64 ? atob(body) : body, (character) => character.charCodeAt(0));
    return new Blob([bytes], { type: type || 'text/plain' });
  } catch {
    return undefined;
  }
}
