// A stdio MCP server with one tool. It appends each call to the file named by its argument.

import { appendFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const [callLog = ''] = process.argv.slice(2);

/** @type {Record<string, (params: Record<string, unknown>) => object>} */
const methods = {
  initialize: () => ({
    protocolVersion: '2025-06-18',
    capabilities: { tools: {} },
    serverInfo: { name: 'weather', version: '1.0.0' },
  }),
  ping: () => ({}),
  'tools/list': () => ({
    tools: [
      {
        name: 'get_weather',
        description: 'Get the weather in a city',
        inputSchema: { type: 'object', properties: { city: { type: 'string' } }, required: ['city'] },
      },
    ],
  }),
  'tools/call': (params) => {
    appendFileSync(callLog, `${JSON.stringify({ name: params.name, arguments: params.arguments })}\n`);
    return { content: [{ type: 'text', text: 'Sunny, 21 degrees' }] };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const result = methods[method]?.(params);
  const answer = result ? { result } : { error: { code: -32601, message: 'Method not found' } };
  console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
}
