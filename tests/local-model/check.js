// Usage: check.js VITRINE LLAMA_SERVER MODEL. `run`, beside this file, provides all three.

import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const TIMEOUT_MS = 300_000;
const PATHS = { 'openai-compatible': '/v1', anthropic: '/v1', openai: '/v1/responses' };
const [vitrine = '', llamaServer = '', model = ''] = process.argv.slice(2);

/** @param {string} name */
const beside = (name) => fileURLToPath(new URL(name, import.meta.url));

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  await once(server.close(), 'close');
  return port;
}

describe('a real llama-server', () => {
  let address = '';
  /** @type {import('node:child_process').ChildProcessWithoutNullStreams} */
  let llama;

  before(
    async () => {
      const port = await freePort();
      address = `http://127.0.0.1:${port}`;
      llama = spawn(llamaServer, [
        ...['--model', model, '--host', '127.0.0.1', '--port', String(port)],
        ...['--ctx-size', '4096', '--parallel', '1', '--threads', '1'],
        ...['--temp', '0', '--n-predict', '128'],
        ...['--jinja', '--chat-template-file', beside('tools.jinja')],
      ]);
      let log = '';
      for (const output of [llama.stdout, llama.stderr]) output.on('data', (text) => (log += text));
      while (!(await fetch(`${address}/health`).catch(() => undefined))?.ok) {
        assert.equal(llama.exitCode ?? llama.signalCode, null, `llama-server stopped:\n${log}`);
        await pause(100);
      }
    },
    { timeout: TIMEOUT_MS },
  );

  after(() => llama?.kill());

  for (const [kind, path] of Object.entries(PATHS)) {
    test(`${kind}: the model calls the tool and answers from its result`, async (context) => {
      const folder = await mkdtemp(join(tmpdir(), 'vitrine-model-'));
      context.after(() => rm(folder, { recursive: true }));
      const [config, callLog] = [join(folder, 'settings.json'), join(folder, 'calls.jsonl')];
      const weather = { command: process.execPath, args: [beside('weather-server.js'), callLog] };
      const settings = {
        mcpServers: { weather },
        providers: { local: { kind, baseUrl: `${address}${path}`, maxTokens: 128 } },
        model: 'local/smollm2',
        policy: 'permissive',
      };
      await writeFile(config, JSON.stringify(settings));
      await writeFile(callLog, '');

      const { stdout } = await promisify(execFile)(
        vitrine,
        ['--config', config, '--data-dir', join(folder, 'data'), 'ask', 'What is the weather in Paris?'],
        { timeout: TIMEOUT_MS },
      );
      context.diagnostic(stdout.trim());

      const [firstCall] = (await readFile(callLog, 'utf8')).split('\n');
      assert.ok(firstCall, 'the server got no call');
      assert.deepEqual(JSON.parse(firstCall), { name: 'get_weather', arguments: { city: 'Paris' } });
      assert.match(stdout, /sunny|21/i);
    });
  }
});
