// How a view tells the benchmark what it measured: it calls a tool, and its server writes the arguments to a log.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '../support/waiting.js';

export const reportTool = {
  name: 'report',
  inputSchema: { type: 'object' },
  annotations: { readOnlyHint: true },
  _meta: { ui: { visibility: ['app'] } },
};

const logIn = (home) => join(home, 'probe.log');

export const record = (entry) => appendFileSync(logIn(process.env.HOME), `${JSON.stringify(entry)}\n`);

function readLog(home) {
  const lines = existsSync(logIn(home)) ? readFileSync(logIn(home), 'utf8').split('\n') : [];
  return lines.slice(0, -1).map((line) => JSON.parse(line));
}

/** Gives a function that waits for a field to be reported from now on, as often as `times`. */
export function reportsFromNow(home) {
  const seen = readLog(home).length;
  return (field, { times = 1 } = {}) =>
    until(`a report of ${field}`, () => {
      const entries = readLog(home).slice(seen);
      const failure = entries.find(({ error }) => error);
      if (failure) throw new Error(`The probe failed: ${failure.error}`);
      return entries.filter((entry) => field in entry)[times - 1]?.[field];
    });
}

/** Records a report and gives the result for it. Undefined for any other message. */
export function takeReport({ method, params }) {
  if (method !== 'tools/call' || params.name !== reportTool.name) return undefined;
  record(params.arguments);
  return { content: [] };
}

/** Runs in the view. */
function timeResult(name) {
  const startedAt = Date.now();
  let count = 0;
  window.report = (entry) => {
    const params = { name, arguments: entry };
    parent.postMessage({ jsonrpc: '2.0', id: `report-${count++}`, method: 'tools/call', params }, '*');
  };
  addEventListener('message', ({ data }) => {
    if (data.method !== 'ui/notifications/tool-result') return;
    const resultAt = Date.now();
    // The second frame begins when the first has been drawn.
    const report = () => window.report({ startedAt, resultAt, drawnAt: Date.now() });
    requestAnimationFrame(() => requestAnimationFrame(report));
  });
}

export const timed = (html) => html.replace('<head>', `<head><script>(${timeResult})('${reportTool.name}')</script>`);
