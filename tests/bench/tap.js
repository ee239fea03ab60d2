// Stands in front of a real server: notes when it is called, and has its view report when it gets the result.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { record, reportTool, takeReport, timed } from './reports.js';

const [command, ...args] = process.argv.slice(2);
const server = spawn(command, args, { stdio: ['pipe', 'pipe', 'inherit'] });
const send = (message) => process.stdout.write(`${JSON.stringify(message)}\n`);

createInterface({ input: process.stdin })
  .on('line', (line) => {
    const message = JSON.parse(line);
    const result = takeReport(message);
    if (result) return send({ jsonrpc: '2.0', id: message.id, result });
    if (message.method === 'tools/call') record({ calledAt: Date.now() });
    server.stdin.write(`${line}\n`);
  })
  .on('close', () => server.stdin.end());

createInterface({ input: server.stdout }).on('line', (line) => {
  const message = JSON.parse(line);
  for (const item of message.result?.contents ?? []) item.text = timed(item.text);
  message.result?.tools?.push(reportTool);
  send(message);
});
