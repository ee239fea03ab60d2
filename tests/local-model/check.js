// Usage: check.js VITRINE LLAMA_SERVER OLLAMA MODEL. `run`, beside this file, provides them all.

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
const [vitrine = '', llamaServer = '', ollama = '', model = ''] = process.argv.slice(2);

const run = promisify(execFile);

/** @param {string} name */
const beside = (name) => fileURLToPath(new URL(name, import.meta.url));

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  await once(server.close(), 'close');
  return port;
}

/** @type {import('node:child_process').ChildProcess[]} */
const servers = [];
const scratch = await mkdtemp(join(tmpdir(), 'vitrine-model-'));
after(async () => {
  servers.forEach((server) => server.kill());
  await rm(scratch, { recursive: true });
});

/**
 * @param {string} program
 * @param {string[]} args
 * @param {string} health the URL that answers once it is ready
 * @param {NodeJS.ProcessEnv} env
 */
async function serve(program, args, health, env = process.env) {
  const server = spawn(program, args, { env });
  servers.push(server);
  let log = '';
  for (const output of [server.stdout, server.stderr]) output.on('data', (text) => (log += text));
  while (!(await fetch(health).catch(() => undefined))?.ok) {
    assert.equal(server.exitCode ?? server.signalCode, null, `${program} stopped:\n${log}`);
    await pause(100);
  }
}

/**
 * @param {string} kind
 * @param {string} baseUrl
 * @param {string} prompt
 */
async function ask(kind, baseUrl, prompt) {
  const folder = await mkdtemp(join(scratch, 'run-'));
  const [config, callLog] = [join(folder, 'settings.json'), join(folder, 'calls.jsonl')];
  const weather = { command: process.execPath, args: [beside('weather-server.js'), callLog] };
  const settings = {
    mcpServers: { weather },
    providers: { local: { kind, baseUrl, maxTokens: 128 } },
    model: 'local/smollm2',
    policy: 'permissive',
  };
  await writeFile(config, JSON.stringify(settings));
  await writeFile(callLog, '');
  const { stdout } = await run(vitrine, ['--config', config, '--data-dir', join(folder, 'data'), 'ask', prompt], { timeout: TIMEOUT_MS });
  return { stdout, calls: (await readFile(callLog, 'utf8')).split('\n') };
}

/**
 * @param {string} kind
 * @param {() => string} baseUrl
 */
function testToolCall(kind, baseUrl) {
  test(`${kind}: the model calls the tool and answers from its result`, async (context) => {
    const { stdout, calls } = await ask(kind, baseUrl(), 'What is the weather in Paris?');
    context.diagnostic(stdout.trim());
    assert.ok(calls[0], 'the server got no call');
    assert.deepEqual(JSON.parse(calls[0]), { name: 'get_weather', arguments: { city: 'Paris' } });
    assert.match(stdout, /sunny|21/i);
  });
}

describe('a real llama-server', () => {
  let address = '';

  before(
    async () => {
      const port = await freePort();
      address = `http://127.0.0.1:${port}`;
      const args = [
        ...['--model', model, '--host', '127.0.0.1', '--port', String(port)],
        ...['--ctx-size', '4096', '--parallel', '1', '--threads', '1'],
        ...['--temp', '0', '--n-predict', '128'],
        ...['--jinja', '--chat-template-file', beside('tools.jinja')],
      ];
      await serve(llamaServer, args, `${address}/health`);
    },
    { timeout: TIMEOUT_MS },
  );

  for (const [kind, path] of Object.entries(PATHS)) testToolCall(kind, () => address + path);
});

describe('a real Ollama', () => {
  let address = '';

  before(
    async () => {
      address = `http://127.0.0.1:${await freePort()}`;
      const env = { PATH: process.env.PATH, HOME: scratch, OLLAMA_HOST: address, OLLAMA_NO_CLOUD: '1' };
      await serve(ollama, ['serve'], address, env);
      const parameters = ['temperature 0', 'num_ctx 1024', 'num_thread 1', 'stop <|im_end|>'].map((line) => `PARAMETER ${line}`);
      const template = `TEMPLATE """${await readFile(beside('tools.gotmpl'), 'utf8')}"""`;
      const file = join(scratch, 'Modelfile');
      await writeFile(file, [`FROM ${model}`, template, ...parameters].join('\n'));
      await run(ollama, ['create', 'smollm2', '--file', file], { env });
    },
    { timeout: TIMEOUT_MS },
  );

  testToolCall('ollama', () => address);

  test('ollama: a request that is too long is refused, and not cut', async () => {
    await assert.rejects(ask('ollama', address, 'Pears and plums. '.repeat(400)), /more than the model of "local" can hold/);
  });
});
