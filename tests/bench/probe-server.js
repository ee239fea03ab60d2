// A server with a small view that times its own round trips.
import { createInterface } from 'node:readline';
import { viewPage } from '../support/fixture/page.js';
import { record, reportTool, takeReport, timed } from './reports.js';

const URI = 'ui://probe/small';
const mimeType = 'text/html;profile=mcp-app';
/** Tool, bytes and count. A peer calls `small` with no arguments, and gets these. */
const TRIPS = [
  ['fill', 8, 300],
  ['fill', 1_000_000, 5],
  ['fill', 10_000_000, 1],
];

function timeRoundTrips() {
  view.on('ui/notifications/tool-result', ({ structuredContent: { trips, colour, confirms } }) => {
    if (confirms) window.report({ confirmed: true });
    if (colour) document.documentElement.style.background = `rgb(${colour})`;
    // So that the view's own start is not part of it.
    if (trips.length) setTimeout(() => measure(trips).catch(({ message }) => window.report({ error: message })), 1000);
  });
  async function measure(trips) {
    const times = [];
    for (const [name, bytes, count] of trips) {
      const series = [];
      while (series.length < count) {
        const began = performance.now();
        const { content } = await view.request('tools/call', { name, arguments: { bytes } });
        series.push(performance.now() - began);
        view.received.length = 0;
        if (content[0].text.length !== bytes)
          throw new Error(`Asked for ${bytes} bytes: ${content[0].text.slice(0, 200)}`);
      }
      times.push(series);
    }
    window.report({ times });
  }
}

const html = timed(viewPage({ body: '<p>A small view</p>', script: timeRoundTrips, channel: false }));
const tool = (name, ui, annotations) => ({ name, inputSchema: { type: 'object' }, annotations, _meta: { ui } });
const forView = { resourceUri: URI, visibility: ['app'] };
const ownTools = [
  tool('small', { resourceUri: URI }),
  tool('fill', forView, { readOnlyHint: true }),
  tool('change', forView),
  reportTool,
];

const [prefix, count] = process.argv.slice(2);
const plainTool = (_, index) => ({
  name: `${prefix}_find_${index}`,
  description: 'Finds the records that match a query, the latest first, and gives their titles and dates.',
  inputSchema: { type: 'object', properties: { query: { type: 'string' }, limit: { type: 'integer' } } },
});

const methods = {
  initialize: () => ({
    protocolVersion: '2025-11-25',
    serverInfo: { name: 'probe', version: '1.0.0' },
    capabilities: { tools: {}, resources: {} },
  }),
  'tools/list': () => ({ tools: prefix ? Array.from({ length: Number(count) }, plainTool) : ownTools }),
  'resources/list': () => ({ resources: [{ uri: URI, name: 'small', mimeType }] }),
  'resources/read': () => ({ contents: [{ uri: URI, mimeType, text: html }] }),
  'tools/call'({ name, arguments: { bytes = 8, trips = TRIPS, colour, confirms } = {} }) {
    const content = [{ type: 'text', text: 'x'.repeat(bytes) }];
    if (name !== 'small') return { content };
    record({ calledAt: Date.now() });
    return { content, structuredContent: { trips, colour, confirms } };
  },
};

createInterface({ input: process.stdin }).on('line', (line) => {
  const message = JSON.parse(line);
  if (message.id === undefined) return;
  const result = takeReport(message) ?? methods[message.method]?.(message.params);
  const outcome = result ? { result } : { error: { code: -32601, message: 'Method not found' } };
  process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id: message.id, ...outcome })}\n`);
});
