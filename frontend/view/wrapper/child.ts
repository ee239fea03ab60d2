// For a webview that the window can neither clip nor take input from: see `surface/portable/child.rs`.

/** Marks input on the native channel. No JSON text starts with it. */
const inputMark = '#';
/** How far the wrapper can scroll either way before it must go back to its middle. */
const reach = 100_000;

function pass(input: { wheel: number } | { tabbedOut: { backwards: boolean } }): void {
  window.ipc.postMessage(inputMark + JSON.stringify(input));
}

/** The engine scrolls this page by what the view leaves of the wheel. The frame is fixed, so nothing moves. */
function passWheel(): void {
  document.documentElement.classList.add('child');
  document.body.style.height = `${2 * reach}px`;
  scrollTo(0, reach);
  let last = scrollY;
  addEventListener('scroll', () => {
    if (scrollY !== last) pass({ wheel: scrollY - last });
    if (Math.abs(scrollY - reach) > reach / 2) scrollTo(0, reach);
    last = scrollY;
  });
}

function passTab(edge: HTMLElement, backwards: boolean): void {
  edge.tabIndex = 0;
  edge.addEventListener('focus', () => {
    edge.blur();
    pass({ tabbedOut: { backwards } });
  });
}

let isChild = false;

/** `bounds` are the left, top, width and height of the view's whole slot, from the webview's corner. */
export function shift(frame: HTMLElement, [before, after]: [HTMLElement, HTMLElement], bounds: number[]): void {
  const [left, top, width, height] = bounds.map((length) => `${length}px`);
  Object.assign(frame.style, { left, top, width, height });
  if (isChild) return;
  isChild = true;
  passWheel();
  passTab(before, true);
  passTab(after, false);
}
