import type { Connection } from './connection';

/** Reports the height of the page's content until the page states one itself, through the function returned. */
export function followHeight(connection: Connection): (height: unknown) => void {
  const root = document.documentElement;
  const send = (height: number) => connection.notify('ui/notifications/size-changed', { height: Math.ceil(height) });
  let stated = false;
  let scheduled = false;
  let lastContent = 0;

  function measure() {
    scheduled = false;
    if (stated) return;
    const content = root.getBoundingClientRect().height;
    // What overflows the root, such as a positioned box, counts for growing only. Otherwise the two would take turns.
    if (root.scrollHeight > root.clientHeight) send(root.scrollHeight);
    else if (content !== lastContent) send(content);
    lastContent = content;
  }

  function schedule() {
    if (!scheduled && !stated) requestAnimationFrame(measure);
    scheduled = true;
  }

  addEventListener('DOMContentLoaded', () => {
    new ResizeObserver(schedule).observe(root);
    // A root of `height: 100%` never resizes with its content.
    new MutationObserver(schedule).observe(root, { childList: true, subtree: true });
  });

  return (height) => {
    if (typeof height !== 'number' || !(height > 0 && height < Infinity)) return;
    stated = true;
    send(height);
  };
}
