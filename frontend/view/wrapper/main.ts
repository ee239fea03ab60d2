// Holds one view in a sandboxed frame and relays its messages. It decides nothing: every check is in Rust.

import { shift } from './child';

/** What Rust calls, from `surface/`. Each argument is JSON text. */
interface Wrapper {
  load(frame: string): void;
  post(message: string): void;
  /** Puts the focus beside the frame, so that the next Tab enters it from that end. */
  standAtEdge(backwards: string): void;
  ping(): void;
  /** These two are for a child webview. */
  shift(bounds: string): void;
  enter(): void;
}

interface Frame {
  url: string;
  allow: string;
  messageLimit: number;
}

declare global {
  interface Window {
    readonly ipc: { postMessage(text: string): void };
    vitrine: Wrapper;
  }
}

/** Marks a blocked URL on the native channel. No JSON text starts with it. */
const blockedNavigation = '!';

const frame = document.createElement('iframe');
const before = createEdge();
const after = createEdge();
let viewOrigin = '';
let messageLimit = 0;

function createEdge(): HTMLElement {
  const edge = document.createElement('span');
  edge.tabIndex = -1;
  return edge;
}

function toJson(data: unknown): string {
  try {
    const json = JSON.stringify(data) ?? 'null';
    return json.length > messageLimit ? justOverLimit(data as { id?: unknown }) : json;
  } catch {
    return 'null';
  }
}

/** Gets the same refusal as the message itself, which might be too large for the host to hold. */
function justOverLimit({ id }: { id?: unknown }): string {
  const length = messageLimit + 1;
  return JSON.stringify({ jsonrpc: '2.0', id }).padEnd(length).slice(0, length);
}

addEventListener('message', (event) => {
  if (event.source === frame.contentWindow && event.origin === viewOrigin) window.ipc.postMessage(toJson(event.data));
});

addEventListener('securitypolicyviolation', (event) => {
  if (event.effectiveDirective === 'frame-src') window.ipc.postMessage(blockedNavigation + event.blockedURI);
});

// WebKit runs the host's scripts as a user gesture and hands it on with postMessage, which would let
// a view write the clipboard or open a file chooser on any reply. A toggle event comes as a task of its
// own, with no gesture. A timer would inherit it, and a MessagePort goes by way of the network process.
const inbox: string[] = [];
const doorbell = document.createElement('details');
doorbell.ontoggle = () => {
  for (const message of inbox.splice(0)) frame.contentWindow?.postMessage(JSON.parse(message), viewOrigin);
};

window.vitrine = {
  load(json) {
    const options = JSON.parse(json) as Frame;
    const { protocol, host } = new URL(options.url);
    viewOrigin = `${protocol}//${host}`;
    messageLimit = options.messageLimit;
    frame.setAttribute('sandbox', 'allow-scripts allow-same-origin allow-forms');
    frame.setAttribute('allow', options.allow);
    frame.src = options.url;
    document.body.append(before, frame, after);
  },
  post(message) {
    if (inbox.push(message) === 1) doorbell.open = !doorbell.open;
  },
  standAtEdge: (backwards) => (JSON.parse(backwards) ? after : before).focus(),
  ping() {},
  shift: (bounds) => shift(frame, [before, after], JSON.parse(bounds)),
  enter: () => frame.contentWindow?.focus(),
};
