// Serves the inspector and `vitrine test`. Until one of them speaks, it only listens.

import type { Config } from './config';
import { notify, post, wrapper } from './host';
import { unnamedControls } from './names';

const LEVELS = ['debug', 'log', 'info', 'warn', 'error'] as const;
const MAX_LINE_LENGTH = 4000;
const LINES_PER_SECOND = 200;
/** A test waits for a timer that is due this soon. */
const SHORT_DELAY_MS = 1500;

interface HostMessage {
  id?: number;
  method?: string;
  params?: { on?: boolean };
}

export function serveInspection({ inspected }: Config): void {
  let stopLogging = inspected === 'panel' ? forwardConsole() : undefined;
  const activity = inspected === 'test' ? followActivity() : undefined;
  if (activity) notify('vitrine/started');
  function receive(event: MessageEvent<HostMessage | null>) {
    if (event.source !== wrapper) return;
    const { id, method, params } = event.data ?? {};
    if (method === 'vitrine/inspect') {
      stopLogging?.();
      stopLogging = params?.on ? forwardConsole() : undefined;
    } else if (method === 'vitrine/probe') {
      post({ id, result: { ...activity?.(), unnamed: unnamedControls() } });
    } else return;
    event.stopImmediatePropagation();
  }
  addEventListener('message', receive, true);
}

/** Returns the way to stop. */
function forwardConsole(): () => void {
  let [second, lines, on] = [0, 0, true];
  function send(level: string, values: unknown[]) {
    const now = Math.floor(Date.now() / 1000);
    [second, lines] = [now, now === second ? lines + 1 : 0];
    if (!on || lines > LINES_PER_SECOND) return;
    const data = lines < LINES_PER_SECOND ? values.map(show).join(' ') : 'Further lines of this second are left out.';
    notify('vitrine/console', { level, data: data.slice(0, MAX_LINE_LENGTH) });
  }
  const blocked = (event: SecurityPolicyViolationEvent) => {
    if (event.blockedURI !== 'eval') send('blocked', [`${event.blockedURI} (${event.effectiveDirective})`]);
  };
  addEventListener('securitypolicyviolation', blocked, true);
  const undo = LEVELS.map((level) => {
    const original = console[level];
    const forwarding = (console[level] = (...values: unknown[]) => {
      original.apply(console, values);
      send(level, values);
    });
    return () => console[level] === forwarding && (console[level] = original);
  });
  return () => {
    on = false;
    removeEventListener('securitypolicyviolation', blocked, true);
    undo.forEach((each) => each());
  };
}

function show(value: unknown): string {
  try {
    return typeof value !== 'object' || value instanceof Error ? String(value) : JSON.stringify(value);
  } catch {
    return Object.prototype.toString.call(value);
  }
}

/** Returns the way to ask whether the page has more to do, and how often it has changed. */
function followActivity(): () => { busy: boolean; changes: number } {
  let [changes, fetches] = [0, 0];
  const timers = new Map<unknown, number>();
  new MutationObserver(() => (changes += 1)).observe(document, { subtree: true, childList: true, characterData: true, attributes: true });

  const { setTimeout, clearTimeout, fetch } = window;
  Object.assign(window, {
    setTimeout(handler: TimerHandler, delay = 0, ...rest: unknown[]) {
      const timer = setTimeout(handler, delay, ...rest);
      if (delay <= SHORT_DELAY_MS) timers.set(timer, performance.now() + Number(delay));
      return timer;
    },
    clearTimeout(timer?: number) {
      timers.delete(timer);
      clearTimeout(timer);
    },
    fetch(...parameters: Parameters<typeof fetch>) {
      fetches += 1;
      return fetch(...parameters).finally(() => (fetches -= 1));
    },
  });

  return () => {
    for (const [timer, due] of timers) if (due < performance.now()) timers.delete(timer);
    const loading = document.readyState !== 'complete' || [...document.images].some((image) => !image.complete && image.loading !== 'lazy');
    return { busy: loading || fetches > 0 || timers.size > 0, changes };
  };
}
