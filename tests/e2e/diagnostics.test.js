// The log and `vitrine diagnostics`: what they say, and what they must never say.
import assert from 'node:assert/strict';
import { globSync, mkdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { call, fixtureServer, httpError, listen, scriptedModel, workspace } from '../support/index.js';
import { repository } from '../support/workspace.js';

const LINE = /^\d{4}-\d\d-\d\dT[\d:.]+Z \[\d+\] (INFO|WARN|ERROR|DEBUG) /;
const FORGERY = '2020-01-01T00:00:00.000Z [1] INFO All is well';

/** Answers every request with an error that repeats all that it was given, and says the same on stderr. */
const BLABBING = `
  const all = [process.env.API_TOKEN, process.env.FLAVOUR, process.argv.at(-1), process.argv[1], 'ghp_' + 'planted0elsewhere00', '\\x1b[2J\\n${FORGERY}'].join(' ');
  console.error(all, 'planted-on-stderr');
  require('readline').createInterface(process.stdin).on('line', (line) =>
    console.log(JSON.stringify({ jsonrpc: '2.0', id: JSON.parse(line).id, error: { code: -32000, message: 'Bad: ' + all } })));`;

const logOf = (place) => readFileSync(join(place.dataDir, 'vitrine.log'), 'utf8');

test('the log and the diagnostics say what failed, and hold no secret and nothing of a chat', async (t) => {
  const remote = await listen(t, 'http', {
    respond: ({ url, headers }, response) =>
      response.writeHead(500).end(`Bad: ${url.split('=')[1]} ${headers['x-tenant']} ${headers.authorization} ${url}`),
  });
  const shop = await fixtureServer(t, { tools: { buy: { handler: () => (shop.writeStderr('planted-item\n'), 'planted-result') } } });
  const model = await scriptedModel(t, [['planted-reply', call('buy', { item: 'planted-item' })], httpError(400, 'Bad: planted-prompt')]);
  const place = workspace(t, {
    policy: 'permissive',
    env: { VITRINE_LOG: 'debug' },
    servers: {
      shop,
      local: {
        command: 'node',
        args: ['-e', BLABBING, '--', 'planted-positional', '--password', 'planted-argument'],
        env: { API_TOKEN: 'planted-token', FLAVOUR: 'planted-variable' },
      },
      remote: {
        url: `${remote.origin}/planted-path?key=planted-query`,
        headers: { 'X-Tenant': 'planted-header', Authorization: 'Bearer planted-bearer' },
      },
      absent: { command: 'no-such-program' },
    },
    settings: { providers: { scripted: { ...model.entry, apiKey: 'planted-key' } }, model: `scripted/${model.name}` },
  });

  const turn = await place.cli(['ask', 'planted-prompt']);
  assert.match(turn.stderr, /Bad: planted-prompt/);
  const { code, stdout: report } = await place.cli(['diagnostics']);
  assert.equal(code, 0);
  const log = logOf(place);

  assert.doesNotMatch(report + log, /planted/);
  assert.ok(!(report + log).includes('\x1b') && !report.includes(place.home));
  for (const line of log.trimEnd().split('\n')) assert.match(line, LINE);
  assert.ok(log.includes(`\\n${FORGERY}`) && !(report + log).includes(`\n${FORGERY}`));
  assert.equal(statSync(join(place.dataDir, 'vitrine.log')).mode & 0o777, 0o600);

  for (const expected of [
    /^Vitrine \d+\.\d+\.\d+\nSystem: .+\nEngine: WebKitGTK \d+\.\d+\.\d+\nSandbox: (on|off, as .+)\n/,
    /^Settings: ~\/\.config\/vitrine\/settings\.json\nData: ~\/\.local\/share\/vitrine\nPolicy: permissive$/m,
    /- scripted \(openai-compatible, http:\/\/127\.0\.0\.1:\d+, with a key\)/,
    /- shop \(.+\): ok, version .+, MCP [\d-]+, tools: 1/,
    /- local \(node\): failed\. .+Bad: \[redacted\] \[redacted\] \[redacted\] \[redacted\] •••/,
    /- remote \(http:\/\/127\.0\.0\.1:\d+\): failed\. .+HTTP 500.+Bad: \[redacted\] \[redacted\] \[redacted\]/,
    /- absent \(no-such-program\): failed\. The command "no-such-program" was not found/,
    /started for a turn in the terminal[^]+The server shop is connected[^]+"scripted" refused the request[^]+has shut down/,
  ]) {
    assert.match(report, expected);
  }
});

test('the diagnostics come also when the settings cannot be used', async (t) => {
  const place = workspace(t, { settings: '{ "mcpServers": { "a": { "env": { "KEY": "planted-token" ' });
  mkdirSync(place.dataDir, { recursive: true });
  assert.equal((await place.cli([])).code, 2);
  const { code, stdout } = await place.cli(['diagnostics']);
  assert.equal(code, 0);
  assert.match(stdout, /^Cannot start: ~\/\.config\/vitrine\/settings\.json:1:\d+: [^]+ERROR There is no display/m);
  assert.doesNotMatch(stdout, /planted/);
});

test('a log that cannot be written stops nothing', async (t) => {
  for (const spoil of [(file) => symlinkSync('/dev/full', file), mkdirSync]) {
    const place = workspace(t, { servers: { shop: await fixtureServer(t) } });
    mkdirSync(place.dataDir, { recursive: true });
    spoil(join(place.dataDir, 'vitrine.log'));
    const { code, stdout, stderr } = await place.cli(['diagnostics']);
    assert.deepEqual({ code, stderr }, { code: 0, stderr: '' });
    assert.match(stdout, /- shop .+: ok[^]+vitrine\.log:\n {2}none\n$/);
  }
});

test('every message that the troubleshooting page quotes is in the source', () => {
  const read = (file) => readFileSync(join(repository, file), 'utf8');
  const files = globSync(['src-tauri/{src,crates/*/src}/**/*.rs', 'frontend/src/i18n/en/*.ts'], { cwd: repository });
  // Rust continues a string on the next line after a backslash.
  const source = files.map(read).join().replaceAll(/\\\n */g, '');
  const quotes = [...read('docs/troubleshooting.md').matchAll(/"([^"]+)"/g)];
  assert.ok(quotes.length > 20);
  for (const [, quote] of quotes) assert.ok(new RegExp(quote.split('…').map(RegExp.escape).join('\\S+')).test(source), quote);
});
