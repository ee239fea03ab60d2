const LINK_PROTOCOLS = ['http:', 'https:', 'mailto:'];

/** The address as the browser would read it, if it is of a kind that may be opened. */
export function linkTarget(href: string): string | null {
  try {
    const url = new URL(href);
    return LINK_PROTOCOLS.includes(url.protocol) ? url.href : null;
  } catch {
    return null;
  }
}

/** Whether the address holds the picture itself, so that showing it contacts nobody. */
export function isEmbeddedImage(href: string): boolean {
  return /^data:image\/(png|jpeg|gif|webp);base64,/.test(href);
}

let decoder: HTMLTextAreaElement | undefined;

export function decodeEntities(text: string): string {
  return text.replace(/&#?\w{1,32};/g, (entity) => {
    decoder ??= document.createElement('textarea');
    decoder.innerHTML = entity;
    return decoder.value;
  });
}
