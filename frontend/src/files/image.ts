import type { File as Prepared } from '../host/bindings';
import { toBase64 } from './base64';

/** The strictest limits among the providers: 5 MB in base64, and this many pixels a side once a chat has many images. */
const MAX_BYTES = 3.7e6;
const MAX_SIDE = 2000;
const JPEG_QUALITY = 0.85;

const SIGNATURES = { png: /^\x89PNG/, jpeg: /^\xff\xd8\xff/, gif: /^GIF8[79]a/, webp: /^RIFF.{4}WEBP/s };

/** The type, among those that every provider takes, of a file that begins so. */
export function imageType(start: string): string | undefined {
  const found = Object.entries(SIGNATURES).find(([, signature]) => signature.test(start));
  return found && `image/${found[0]}`;
}

export function isImageName(name: string): boolean {
  return /\.(png|jpe?g|gif|webp)$/i.test(name);
}

/** Leaves an image alone if it fits and has a `type`. Rejects if the engine cannot read it. */
export async function fitImage(name: string, file: Blob, type: string | undefined): Promise<Prepared> {
  const image = new Image();
  image.src = URL.createObjectURL(file);
  try {
    await image.decode();
    const scale = Math.min(1, MAX_SIDE / Math.max(image.naturalWidth, image.naturalHeight));
    const fitted = type && scale === 1 && file.size <= MAX_BYTES ? file.slice(0, file.size, type) : await redraw(image, scale, type !== 'image/jpeg');
    return { name: isImageName(name) ? name : `${name}.${fitted.type.slice('image/'.length)}`, mimeType: fitted.type, base64: await toBase64(fitted) };
  } finally {
    URL.revokeObjectURL(image.src);
  }
}

async function redraw(image: HTMLImageElement, scale: number, lossless: boolean): Promise<Blob> {
  const canvas = document.createElement('canvas');
  canvas.width = Math.max(1, Math.round(image.naturalWidth * scale));
  canvas.height = Math.max(1, Math.round(image.naturalHeight * scale));
  const context = canvas.getContext('2d')!;
  // JPEG would turn what is transparent black.
  context.fillStyle = 'white';
  if (!lossless) context.fillRect(0, 0, canvas.width, canvas.height);
  context.imageSmoothingQuality = 'high';
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  const blob = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve, lossless ? 'image/png' : 'image/jpeg', JPEG_QUALITY));
  if (!blob) throw new Error('The image could not be encoded.');
  return blob.size <= MAX_BYTES ? blob : redraw(image, lossless ? scale : scale * 0.75, false);
}
