// How a view tells the benchmark what it measured: it reads a resource, and its server writes the URI to a log.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const REPORT = 'probe://report/';
const logIn = (home) => join(home, 'probe.log');

export const record = (entry) => appendFileSync(logIn(process.env.HOME), `${JSON.stringify(entry)}\n`);

export function readLog(home) {
  const lines = existsSync(logIn(home)) ? readFileSync(logIn(home), 'utf8').split('\n') : [];
  return lines.slice(0, -1).map((line) => JSON.parse(line));
}

/** Records a report and gives the result for it. Undefined for any other message. */
export function takeReport({ method, params }) {
  if (method !== 'resources/read' || !params.uri.startsWith(REPORT)) return undefined;
  record(JSON.parse(decodeURIComponent(params.uri.slice(REPORT.length))));
  return { contents: [] };
}

/** Runs in the view. */
function timeResult(address) {
  let count = 0;
  window.report = (entry) => {
    const params = { uri: address + encodeURIComponent(JSON.stringify(entry)) };
    parent.postMessage({ jsonrpc: '2.0', id: `report-${count++}`, method: 'resources/read', params }, '*');
  };
  addEventListener('message', ({ data }) => {
    if (data.method !== 'ui/notifications/tool-result') return;
    const resultAt = Date.now();
    // The second frame begins when the first has been drawn.
    requestAnimationFrame(() => requestAnimationFrame(() => window.report({ resultAt, drawnAt: Date.now() })));
  });
}

export const timed = (html) => html.replace('<head>', `<head><script>(${timeResult})('${REPORT}')</script>`);
