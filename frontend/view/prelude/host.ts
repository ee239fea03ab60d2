import type { Json } from './config';

/** Taken before the page's scripts run, since they can replace `window.parent`. */
export const wrapper = window.parent;

export function post(message: Json): void {
  wrapper.postMessage({ jsonrpc: '2.0', ...message }, '*');
}

export function notify(method: string, params: Json = {}): void {
  post({ method, params });
}

const MAX_REPORTS_PER_KIND = 50;
const reported = new Map<string, Set<string>>();

/** Reports each fault once, so that a page that fails in a loop does not flood the host. */
export function report(kind: 'error' | 'blocked' | 'unsupported', params: Json): void {
  const seen = reported.get(kind) ?? new Set();
  const key = JSON.stringify(params);
  if (seen.has(key) || seen.size >= MAX_REPORTS_PER_KIND) return;
  reported.set(kind, seen.add(key));
  notify(`vitrine/${kind}`, params);
}
