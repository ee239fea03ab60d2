import { download, isLocalFile } from './downloads';
import { notify } from './host';

const XLINK = 'http://www.w3.org/1999/xlink';
const MIDDLE_BUTTON = 1;

/** A view can open no window and leave for no page, so its links go to the host. */
export function forwardLinks(): void {
  watchClicks(window);

  // The window cannot see a click inside a closed shadow root, or on a link that is in no document.
  const { attachShadow } = Element.prototype;
  Element.prototype.attachShadow = function (options) {
    const root = attachShadow.call(this, options);
    if (options.mode === 'closed') watchClicks(root);
    return root;
  };
  for (const name of ['click', 'dispatchEvent'] as const) {
    const native = HTMLAnchorElement.prototype[name];
    HTMLAnchorElement.prototype[name] = function (this: HTMLAnchorElement, ...parameters: unknown[]) {
      if (!this.isConnected) watchClicks(this);
      return Reflect.apply(native, this, parameters);
    };
  }

  window.open = (address) => {
    const url = address ? parse(String(address)) : null;
    if (url && url.protocol !== 'about:') leaveFor(url, '');
    return null;
  };
}

function watchClicks(target: EventTarget): void {
  target.addEventListener('click', onClick, true);
  target.addEventListener('auxclick', onClick, true);
}

const taken = new WeakSet<Event>();

function onClick(event: Event): void {
  if (taken.has(event) || (event instanceof MouseEvent && event.button > MIDDLE_BUTTON)) return;
  const path = event.composedPath();
  const link = path.find((node): node is Element => node instanceof Element && hrefOf(node) !== null);
  if (!link) return;
  taken.add(event);

  // The page's own handlers go first, and any of them may stop the event: act wherever it ends.
  const finished = new AbortController();
  for (const node of path) {
    const atEnd = (seen: Event) => {
      if (seen === event && !event.cancelBubble && node !== path.at(-1)) return;
      finished.abort();
      if (seen === event && !event.defaultPrevented) follow(link, event);
    };
    node.addEventListener(event.type, atEnd, { signal: finished.signal });
  }
}

function hrefOf(element: Element): string | null {
  if (element.localName !== 'a' && element.localName !== 'area') return null;
  return element.getAttribute('href') ?? element.getAttributeNS(XLINK, 'href');
}

function follow(link: Element, event: Event): void {
  const href = hrefOf(link)?.trim() ?? '';
  const url = parse(href);
  if (!url || url.protocol === 'javascript:' || targetsOwnFrame(link)) return;
  event.preventDefault();
  // By hand, since a `<base>` or a `target` would send even a fragment elsewhere.
  if (href.startsWith('#') || url.href.split('#')[0] === location.href.split('#')[0]) {
    location.assign(new URL(url.hash || '#', location.href));
  } else {
    leaveFor(url, link.getAttribute('download') ?? '');
  }
}

function targetsOwnFrame(link: Element): boolean {
  const target = link.getAttribute('target');
  return !!target && [...document.querySelectorAll('iframe')].some((frame) => frame.name === target);
}

function leaveFor(url: URL, fileName: string): void {
  if (isLocalFile(url)) download(url, fileName);
  else notify('vitrine/link', { url: url.href });
}

function parse(address: string): URL | null {
  try {
    return new URL(address, document.baseURI);
  } catch {
    return null;
  }
}
