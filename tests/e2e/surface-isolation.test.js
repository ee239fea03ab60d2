// A view has a process of its own, and no way out of it but the bridge.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { centreOf } from '../support/desktop/geometry.js';
import { call, fixtureServer, launch, listen, scriptedModel, until, viewPage } from '../support/index.js';
import { readProc, statFields } from '../support/processes.js';

const page = viewPage({
  body: '<button onclick="this.textContent = `Clicked`">Click</button>',
  script: () => view.ready.then(() => view.notify('ui/notifications/size-changed', { height: 60 })),
});

const webProcesses = (app) => app.processTree().filter(({ name }) => name === 'WebKitWebProcess').map(({ pid }) => pid);
const startTime = (pid) => Number(statFields(pid)[19]);
const userTicks = (pid) => Number(statFields(pid)[11]);

test('a view is alone in its process', async (t) => {
  const embedded = await listen(t, 'http', {
    respond(_, response) {
      response.setHeader('content-type', 'text/html');
      response.end(`<script>
        top.postMessage({ jsonrpc: '2.0', id: 'embedded', method: 'tools/call', params: { name: 'calm' } }, '*');
        parent.postMessage({ native: typeof window.webkit?.messageHandlers }, '*');
      </script>`);
    },
  });
  const server = await fixtureServer(t, {
    tools: { calm: { view: { html: page, ui: { csp: { frameDomains: [embedded.origin] } } } }, wild: { view: page } },
  });
  const model = await scriptedModel(t, [call('calm', {}), 'One.', call('wild', {}), 'Two.']);
  const app = await launch(t, { servers: { zoo: server }, model, policy: 'permissive', args: ['--prompt', 'Calm'] });
  const calm = await server.nextView();
  await app.waitForText('One.');
  await app.send('Wild');
  let wild = await server.nextView();
  const frame = app.within('region', /^View wild/i);
  await app.waitForText('Two.');

  const start = async (misbehave) => {
    await wild.evaluate(`addEventListener('click', ${misbehave})`);
    await app.view(wild).click('button', 'Click');
  };
  const reload = async () => {
    await frame.click('button', 'Reload');
    wild = await server.nextView();
  };
  /** Gives its process: the busiest but for the shell's, which is the oldest. */
  const spin = async () => {
    const [, ...ofViews] = webProcesses(app).sort((a, b) => startTime(a) - startTime(b));
    const before = new Map(ofViews.map((pid) => [pid, userTicks(pid)]));
    await start(() => {
      for (;;);
    });
    await frame.waitForText('This view is not responding.');
    const used = (pid) => userTicks(pid) - before.get(pid);
    return [...before.keys()].sort((a, b) => used(b) - used(a))[0];
  };

  await t.test('it has no way to a Tauri command', async () => {
    const reach = await calm.evaluate(async () => {
      const blank = document.body.appendChild(document.createElement('iframe'));
      const names = ['__TAURI_INTERNALS__', '__TAURI__', 'ipc', 'webkit'];
      const globals = [window, blank.contentWindow].flatMap((scope) => names.filter((name) => name in scope));
      blank.remove();
      const attempt = async (act) => act();
      const outcomes = await Promise.allSettled([
        attempt(() => parent.ipc),
        fetch('ipc://localhost/host', { method: 'POST', body: '{"command":{"command":"announce"}}' }),
        fetch('tauri://localhost/'),
        fetch('vitrine-view://frame/'),
      ]);
      return { globals, outcomes: outcomes.map(({ status }) => status) };
    });
    assert.deepEqual(reach, { globals: [], outcomes: Array(4).fill('rejected') });
  });

  await t.test('a page that it embeds cannot speak for it', async () => {
    const found = await calm.evaluate(async (origin) => {
      const nested = Object.assign(document.createElement('iframe'), { src: origin });
      const heard = new Promise((resolve) => {
        addEventListener('message', ({ source, data }) => source === nested.contentWindow && resolve(data));
      });
      document.body.append(nested);
      return heard.finally(() => nested.remove());
    }, embedded.origin);
    assert.deepEqual(found, { native: 'undefined' });
    await calm.request('tools/call', { name: 'calm', arguments: { from: 'view' } });
    assert.deepEqual(server.calls('calm').map((request) => request.arguments), [{}, { from: 'view' }]);
  });

  await t.test('the engine looks up no names ahead for it', async () => {
    assert.equal(await calm.evaluate(() => document.createElement('link').relList.supports('dns-prefetch')), false);
  });

  await t.test('a reply from the host does not pass for a click', async () => {
    const outcome = await calm.evaluate(async () => {
      const blank = document.body.appendChild(document.createElement('iframe'));
      const { writeText } = blank.contentWindow.Clipboard.prototype;
      const written = new Promise((resolve) => {
        addEventListener('message', () => resolve(writeText.call(navigator.clipboard, 'Unasked')), { once: true });
      });
      view.request('ping');
      return written.then(() => 'written', ({ name }) => name).finally(() => blank.remove());
    });
    assert.equal(outcome, 'NotAllowedError');
  });

  await t.test('its process is in the system’s sandbox', () => {
    const pids = webProcesses(app);
    assert.ok(pids.length >= 3, 'the shell and each view have a process');
    for (const pid of pids) assert.match(readProc(pid, 'status'), /^NSpid:(\s+\d+){2,}$/m);
  });

  await t.test('one that spins for ever leaves the rest running, and can be stopped', async () => {
    const pid = await spin();
    await app.view(calm).click('button', 'Click');
    await app.view(calm).waitFor('button', 'Clicked');

    const slot = await frame.waitFor('group', /^Content of/);
    await slot.reveal();
    await app.clickAt(centreOf(await slot.rect()));
    await app.press('ctrl+l');
    await app.waitFor('textbox', 'Message', { focused: true });

    await frame.click('button', 'Stop view');
    await until('its process to end', () => !webProcesses(app).includes(pid));
    await reload();
  });

  await t.test('one that crashes says so', async () => {
    process.kill(await spin(), 'SIGKILL');
    await frame.waitForText('The view crashed.');
    await reload();
  });

  await t.test('one that fills the memory is stopped', async () => {
    // It holds half in blobs, which the engine keeps in another process.
    await start(() => {
      const piece = () => new Uint8Array(50e6).fill(1);
      view.hoard = Array.from({ length: 24 }, () => [piece(), new Blob([piece()])]);
    });
    await frame.waitForText('The view used too much memory, and was stopped.');
    assert.equal(await calm.evaluate(() => document.querySelector('button').textContent), 'Clicked');
  });
});

test('where the system refuses the sandbox, views still work and the app says why', async (t) => {
  const programs = mkdtempSync(join(tmpdir(), 'vitrine-'));
  t.after(() => rmSync(programs, { recursive: true }));
  writeFileSync(join(programs, 'bwrap'), '#!/bin/sh\necho "No user namespaces" >&2\nexit 1\n', { mode: 0o755 });
  const env = { PATH: `${programs}:${process.env.PATH}` };
  const server = await fixtureServer(t, { tools: { show: { view: page } } });
  const app = await launch(t, { servers: { zoo: server }, env, args: ['--open', 'zoo/show'] });
  await app.view(await server.nextView()).waitFor('button', 'Click');
  await app.waitForText('No user namespaces');
});
