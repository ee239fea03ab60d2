// A server with a small view that times its own round trips.
import { createInterface } from 'node:readline';
import { viewPage } from '../support/fixture/page.js';
import { record, takeReport, timed } from './reports.js';

const URI = 'ui://probe/small';

function timeRoundTrips() {
  view.on('ui/notifications/tool-input', ({ arguments: { trips } }) => {
    // So that the view's own start is not part of it.
    setTimeout(() => measure(trips).catch(({ message }) => window.report({ error: message })), 1000);
  });
  async function measure(trips) {
    const times = {};
    for (const [bytes, count] of trips) {
      times[bytes] = [];
      while (times[bytes].length < count) {
        const began = performance.now();
        const { content } = await view.request('tools/call', { name: 'fill', arguments: { bytes } });
        times[bytes].push(performance.now() - began);
        if (content[0].text.length !== bytes)
          throw new Error(`Asked for ${bytes} bytes: ${content[0].text.slice(0, 200)}`);
      }
    }
    window.report({ times });
  }
}

const html = timed(viewPage({ body: '<p>A small view</p>', script: timeRoundTrips, channel: false }));
const tool = (name, ui) => ({ name, inputSchema: { type: 'object' }, _meta: { ui } });

const methods = {
  initialize: () => ({
    protocolVersion: '2025-11-25',
    serverInfo: { name: 'probe', version: '1.0.0' },
    capabilities: { tools: {}, resources: {} },
  }),
  'tools/list': () => ({
    tools: [tool('small', { resourceUri: URI }), tool('fill', { resourceUri: URI, visibility: ['app'] })],
  }),
  'resources/list': () => ({ resources: [] }),
  'resources/read': () => ({ contents: [{ uri: URI, mimeType: 'text/html;profile=mcp-app', text: html }] }),
  'tools/call'({ name, arguments: { bytes = 8 } }) {
    if (name === 'small') record({ calledAt: Date.now() });
    return { content: [{ type: 'text', text: 'x'.repeat(bytes) }] };
  },
};

createInterface({ input: process.stdin }).on('line', (line) => {
  const message = JSON.parse(line);
  if (message.id === undefined) return;
  const result = takeReport(message) ?? methods[message.method]?.(message.params);
  const outcome = result ? { result } : { error: { code: -32601, message: 'Method not found' } };
  process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id: message.id, ...outcome })}\n`);
});
