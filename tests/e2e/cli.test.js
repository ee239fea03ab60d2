import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import {
  binary,
  call,
  fixtureServer,
  httpError,
  launch,
  scriptedModel,
  until,
  viewPage,
  workspace,
} from '../support/index.js';
import { start } from '../support/processes.js';
import { inTime } from '../support/waiting.js';

const RESULT = 'ui/notifications/tool-result';
const broken = { command: 'sh', args: ['-c', 'echo "No licence file" >&2; exit 3'] };
const lines = (text) => text.trimEnd().split('\n');

const shopServer = (t) =>
  fixtureServer(t, {
    tools: { show: { view: viewPage(), handler: ({ item }) => `One ${item}` }, refresh: { visibility: ['app'] } },
  });

async function advertisesViews(server) {
  const { params } = await server.waitForMessage('initialize');
  return params.capabilities.extensions?.['io.modelcontextprotocol/ui'] !== undefined;
}

/** Runs the command, checks its exit status, and gives its output. */
async function exits(expected, place, args, options) {
  const { code, stdout, stderr } = await place.cli(args, options);
  assert.equal(code, expected, `vitrine ${args.join(' ')}\n${stdout}${stderr}`);
  return { stdout, stderr };
}

describe('check', () => {
  test('lists the tools, with visibility and view, and leaves no server running', async (t) => {
    const shop = await shopServer(t);
    const place = workspace(t, { servers: { shop, off: { ...broken, disabled: true } } });
    const { servers } = JSON.parse((await exits(0, place, ['check', '--json'])).stdout);
    const tools = [
      { name: 'show', visibility: ['model', 'app'], view: 'ui://fixture/show' },
      { name: 'refresh', visibility: ['app'] },
    ];
    assert.deepEqual(servers, [
      { name: 'shop', status: 'ok', tools },
      { name: 'off', status: 'disabled', tools: [] },
    ]);
    assert.ok(await advertisesViews(shop));
    assert.deepEqual(place.processes(), []);
  });

  test('exits with 1 for a failed server, gives its reason and stderr, and still lists the rest', async (t) => {
    const place = workspace(t, { servers: { broken, shop: await shopServer(t) } });
    const { servers } = JSON.parse((await exits(1, place, ['check', '--json'])).stdout);
    assert.deepEqual(
      servers.map(({ status }) => status),
      ['failed', 'ok'],
    );
    assert.match(servers[0].error, /3/);
    const { stdout } = await exits(1, place, ['check']);
    for (const part of [/No licence file/, /refresh/]) assert.match(stdout, part);
  });

  test('on first run writes commented settings, whose demo server works', async (t) => {
    const place = workspace(t, { settings: null });
    const { servers } = JSON.parse((await exits(0, place, ['check', '--json'])).stdout);
    assert.ok(servers[0].tools.some(({ name, view }) => name === 'analyze_sales' && view.startsWith('ui://')));
    assert.match(readFileSync(place.settingsFile, 'utf8'), /^\/\/ /);
  });
});

describe('ask', () => {
  for (const kind of ['openai-compatible', 'anthropic']) {
    test(`runs a turn with a tool on an ${kind} provider, with no display and no views`, async (t) => {
      const shop = await shopServer(t);
      const model = await scriptedModel(t, [call('show', { item: 'pear' }), ['Here ', 'it is.']], { kind });
      const place = workspace(t, { servers: { shop }, model, policy: 'permissive' });
      assert.equal((await exits(0, place, ['ask', 'A pear, please'])).stdout, 'Here it is.\n');
      assert.match(model.requests[0].text, /A pear, please/);
      assert.deepEqual(model.requests[1].results, ['One pear']);
      assert.ok(!(await advertisesViews(shop)));
    });
  }

  test('with no terminal refuses what the policy would ask, whatever is piped in, and says why', async (t) => {
    const shop = await shopServer(t);
    const model = await scriptedModel(t, [call('show'), 'I may not.']);
    const { stdout, stderr } = await workspace(t, { servers: { shop }, model }).cli(['ask', 'Go'], { input: 'y\n' });
    assert.equal(stdout, 'I may not.\n');
    assert.match(stderr, /terminal/);
    assert.deepEqual(shop.calls(), []);
  });

  for (const [name, keys, code, calls] of [
    ['yes lets the call run', 'y\n', 0, 1],
    ['Enter alone denies it', '\n', 0, 0],
    ['Ctrl+C ends the turn', '\x03', 1, 0],
  ]) {
    test(`asks on a terminal, where ${name}`, async (t) => {
      const shop = await shopServer(t);
      const model = await scriptedModel(t, [call('show', { item: 'pear' })]);
      const { env } = workspace(t, { servers: { shop }, model, env: { VITRINE: binary } });
      const terminal = start('script', ['--quiet', '--return', '--command', 'exec "$VITRINE" ask Go', '/dev/null'], {
        env,
      });
      await until('the question', () => /shop.*show[^]*"item": "pear"[^]*Allow\?/.test(terminal.output.stdout));
      terminal.stdin.write(keys);
      assert.equal(await inTime('ask to end', terminal.exited), code);
      assert.equal(shop.calls().length, calls);
    });
  }

  test("exits with 1 and the provider's message when the model fails", async (t) => {
    const model = await scriptedModel(t, [httpError(401, 'That key has expired')]);
    assert.match((await exits(1, workspace(t, { model }), ['ask', 'Hello'])).stderr, /That key has expired/);
  });
});

test("import adds another host's servers, and keeps what was there", async (t) => {
  const place = workspace(t, {
    settings: '// Mine\n{ "mcpServers": { "demo": { "command": "vitrine", "args": ["demo-server"] } } }',
  });
  const theirs = join(place.home, 'claude_desktop_config.json');
  writeFileSync(theirs, JSON.stringify({ mcpServers: { shop: (await shopServer(t)).entry } }));
  assert.match((await exits(0, place, ['import', theirs])).stdout, /shop/);
  const once = readFileSync(place.settingsFile, 'utf8');
  assert.match(once, /^\/\/ Mine/);
  const { servers } = JSON.parse((await exits(0, place, ['check', '--json'])).stdout);
  assert.deepEqual(
    servers.map(({ name }) => name),
    ['demo', 'shop'],
  );

  await exits(0, place, ['import', theirs]);
  assert.equal(readFileSync(place.settingsFile, 'utf8'), once);
});

test('audit prints the calls made with its data folder, and no others', async (t) => {
  const model = await scriptedModel(t, [call('show', { item: 'pear' })]);
  const place = workspace(t, { servers: { shop: await shopServer(t) }, model, policy: 'permissive' });
  await exits(0, place, ['--data-dir', 'one', 'ask', 'Go']);
  const records = lines((await exits(0, place, ['audit', '--json', '--data-dir', 'one'])).stdout).map((line) =>
    JSON.parse(line),
  );
  const ofCall = records.filter(({ server, subject }) => server === 'shop' && subject === 'show');
  assert.deepEqual(
    ofCall.map(({ outcome }) => outcome),
    ['allow', 'sent', 'ok'],
  );
  assert.match((await exits(0, place, ['audit', '--data-dir', 'one'])).stdout, /shop.*show/);
  assert.equal((await exits(0, place, ['audit', '--json', '--data-dir', 'two'])).stdout, '');
  assert.ok(!existsSync(place.dataDir));
});

describe('exit status 2, with the cause', () => {
  const cases = [
    ['an unknown flag', ['--frobnicate'], /--frobnicate/],
    ['arguments that are not JSON', ['--open', 'shop/show', '--args', '{pear'], /--args/],
    ['a tool with no server', ['--open', 'show'], /SERVER\/TOOL/],
    ['no display', [], /display/],
    ['no model', ['ask', 'Hello'], /model/],
    ['a file to import that is not there', ['import', 'absent.json'], /absent\.json/],
    ['settings that do not parse', ['check'], /settings\.json.*2/, { settings: '{\n  "mcpServers": oops\n}' }],
    ['a policy that is not there', ['check'], /absent\.toml/, { policy: './absent.toml' }],
  ];
  for (const [name, args, cause, options] of cases) {
    test(name, async (t) => assert.match((await exits(2, workspace(t, options), args)).stderr, cause));
  }
});

test('the window', async (t) => {
  const shop = await shopServer(t);
  const app = await launch(t, { servers: { shop }, args: ['--open', 'shop/show', '--args', '{"item": "pear"}'] });

  await t.test('--open shows the view, with no model and no question', async () => {
    const view = await shop.nextView();
    assert.equal((await view.waitForMessage(RESULT)).params.content[0].text, 'One pear');
    assert.equal(shop.calls().length, 1);
  });

  await t.test('--prompt sends its text, in an instance that runs beside one with another data folder', async (t) => {
    const model = await scriptedModel(t, ['Hello from next door.']);
    const { settingsFile, dataDir } = workspace(t, { model });
    const neighbour = app.beside();
    await neighbour.start(['--config', settingsFile, '--data-dir', dataDir, '--prompt', 'Knock knock']);
    await neighbour.waitForText('Hello from next door.');
    assert.match(model.requests[0].text, /Knock knock/);
    assert.doesNotMatch(await app.text(), /Knock knock/);
    assert.equal(await neighbour.quit(), 0);
    assert.deepEqual(await shop.views[0].request('ping'), {});
  });
});
