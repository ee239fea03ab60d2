import assert from 'node:assert/strict';
import { test } from 'node:test';
import { call, fixtureServer, hold, listen, until, viewPage } from '../support/index.js';
import { callOf, nested, refused, unanswerable } from './misbehaving/messages.js';
import { allowing, MODEL_CALLS, stage } from './misbehaving/stage.js';

const MB = 1 << 20;
const MAGENTA = [255, 0, 255];
const policy = allowing(
  MODEL_CALLS,
  'action = "origin"',
  'action = "call"\ntool = ["echo", "slow", "for*", "withdraw"]',
);
policy.toml += '\n[[rule]]\nname = "no forbidden fruit"\naction = "call"\ntool = "forbidden"\ndecision = "deny"';

/** Runs in the view: posts a message as it is, and gives the response to it. */
function exchangeRaw(message) {
  return new Promise((resolve) => {
    addEventListener('message', ({ data }) => data.id === message.id && resolve(data));
    view.post(message);
  });
}

/** Runs in the view: makes `count` requests at once, and counts the answers by their error, or as "ok". */
async function burst(count, method, params) {
  const tally = {};
  const all = Array.from({ length: count }, (_, index) => view.exchange(method, params[index % params.length]));
  for (const { error } of await Promise.all(all))
    tally[error?.message ?? 'ok'] = (tally[error?.message ?? 'ok'] ?? 0) + 1;
  return tally;
}

/** Runs in the view: calls `flood` without end, and has the server told `name` once that is well under way. */
function keepFlooding(flood, name) {
  const { port1, port2 } = (window.pump = new MessageChannel());
  let rounds = 0;
  port2.onmessage = () => {
    for (let count = 0; count < 50; count++) flood();
    if (++rounds === 10) view.exchange('tools/call', { name: 'echo', arguments: { text: name } });
    port1.postMessage(0);
  };
  port1.postMessage(0);
}

test('a misbehaving view gets no call without its grant, and never freezes the shell', async (t) => {
  const bank = await fixtureServer(t, { tools: { withdraw: {} } });
  const slow = hold();
  const speaker = `<script>
    const call = ${JSON.stringify({ ...callOf('echo', { text: 'from a stranger' }), id: 1 })};
    for (const speak of [
      () => top.postMessage(call, '*'),
      () => top.ipc.postMessage(JSON.stringify(call)),
      () => webkit.messageHandlers.host.postMessage(JSON.stringify(call)),
      () => webkit.messageHandlers.ipc.postMessage(JSON.stringify(call)),
    ]) try { speak(); } catch {}
    fetch('/spoke');
  </script>`;
  const stranger = await listen(t, 'http', {
    respond: (_, response) => response.writeHead(200, { 'content-type': 'text/html' }).end(speaker),
  });
  const page = viewPage({ body: '<button>Touch</button>' });
  const tools = {
    show: { view: page },
    flood: { view: page },
    embedding: {
      view: {
        html: viewPage({ body: `<iframe src="${stranger.origin}"></iframe>` }),
        ui: { csp: { frameDomains: [stranger.origin] } },
      },
    },
    early: {
      view: viewPage({ script: () => void (window.early = view.exchange('tools/call', { name: 'echo' })) }),
    },
    huge: { view: viewPage({ body: `<!--${'x'.repeat(17 * MB)}-->` }) },
    echo: {
      inputSchema: { type: 'object', properties: { text: { type: 'string' } } },
      handler: ({ text = '', bytes }) => (bytes ? 'x'.repeat(bytes) : `${text.length}`),
    },
    slow: { handler: () => slow.wait().then(() => 'at last') },
    for_model: { visibility: ['model'] },
    forbidden: {},
    buy: {},
    sell: {},
    upload: {},
    cover: { view: viewPage({ body: '<style>html { background: #f0f }</style>' }) },
  };
  const { app, server, play, open } = await stage(t, { tools }, { servers: { bank }, policy });
  let view = await open('show');
  const echo = (args) => view.exchange('tools/call', { name: 'echo', arguments: args });
  const calledSince = (count) =>
    server
      .calls()
      .slice(count)
      .map(({ name }) => name);
  let typed = 0;
  async function shellStillWorks() {
    const text = `alive ${++typed}`;
    const composer = await app.fill('textbox', 'Message', text);
    await composer.waitForText(text);
  }

  await t.test('bad requests are refused, each for its own reason', async () => {
    const before = server.calls().length;
    for (const [name, [message, code, reason]] of Object.entries(refused)) {
      const { error } = await view.evaluate(exchangeRaw, { ...message, id: name });
      assert.equal(error?.code, code, name);
      assert.match(error.message, reason, name);
    }
    await view.evaluate((messages) => messages.forEach(view.post), unanswerable);
    const tooLarge = await view.evaluate(
      (length) => view.exchange('tools/call', { name: 'echo', arguments: { text: 'x'.repeat(length) } }),
      33 * MB,
    );
    assert.match(tooLarge.error.message, /over the limit/);

    const control = await view.evaluate(exchangeRaw, { ...callOf('echo', nested(60)), id: 'good' });
    assert.equal(control.error, undefined);
    assert.deepEqual(calledSince(before), ['echo']);
    assert.deepEqual([bank.calls(), app.opened()], [[], []]);
    assert.doesNotMatch(await app.text(), /Forged/);
  });

  await t.test(
    "control: the model may call what is hidden from a view, and a view's tools are its server's",
    async () => {
      assert.deepEqual((await play(call('for_model'), call('withdraw'))).results.slice(-2), ['ok', 'ok']);
      const listed = (await view.request('tools/list')).tools.map(({ name }) => name);
      assert.ok(listed.includes('echo') && !listed.includes('for_model') && !listed.includes('withdraw'));
    },
  );

  await t.test('real use passes the limits: 10 MB each way, and calls back to back', async () => {
    const outcome = await view.evaluate(async (bytes) => {
      const echo = async (args) =>
        (await view.request('tools/call', { name: 'echo', arguments: args })).content[0].text;
      const sizes = [(await echo({ bytes })).length, Number(await echo({ text: 'x'.repeat(bytes) }))];
      for (let index = 0; index < 300; index++) await echo({});
      return sizes;
    }, 10 * MB);
    assert.deepEqual(outcome, [10 * MB, 10 * MB]);
  });

  await t.test('a view that nags is denied once and for all', async () => {
    const tally = view.evaluate(burst, 50, 'tools/call', [{ name: 'buy' }]);
    await app.answer('Deny');
    assert.deepEqual(await tally, { 'The user did not allow it.': 50 });
    assert.ok((await view.exchange('tools/call', { name: 'buy' })).error);
    assert.deepEqual(server.calls('buy'), []);
  });

  await t.test('one click is worth one question, and a further click another', async () => {
    await view.evaluate(`window.burst = ${burst}; document.querySelector('button').onclick = () =>
      (window.tally = burst(window.tally ? 1 : 20, 'tools/call', [{ name: 'sell' }]))`);
    await app.view(view).click('button', 'Touch');
    await app.answer('Deny');
    assert.deepEqual(await view.evaluate('tally'), { 'The user did not allow it.': 20 });
    await app.view(view).click('button', 'Touch');
    await app.answer('Allow once');
    assert.deepEqual(await view.evaluate('tally'), { ok: 1 });
    assert.equal(server.calls('sell').length, 1);
  });

  await t.test('links to ever new addresses are one question, and are limited', async () => {
    const links = Array.from({ length: 40 }, (_, index) => ({ url: `http://${index}.localhost:${stranger.port}/` }));
    const tally = view.evaluate(burst, 40, 'ui/open-link', links);
    await app.answer('Deny');
    assert.deepEqual(Object.keys(await tally).sort(), [
      'A view may ask for 30 links, messages and downloads a minute.',
      'The user did not allow it.',
    ]);
    assert.deepEqual(app.opened(), []);
  });

  await t.test('a question about 20 MB of arguments can be read and answered', async () => {
    const answer = view.evaluate((length) => {
      let list = Array(length / 64).fill(0);
      for (let level = 0; level < 55; level++) list = [list];
      return view.exchange('tools/call', { name: 'upload', arguments: { list, text: 'x'.repeat(length) } });
    }, 20 * MB);
    await app.answer('Deny');
    assert.match((await answer).error.message, /did not allow/);
    await shellStillWorks();
  });

  await t.test('calls past the limit in flight are refused, and the rest are answered', async () => {
    const tally = view.evaluate(burst, 400, 'tools/call', [{ name: 'slow' }]);
    await server.waitForCall('slow', 250);
    await shellStillWorks();
    slow.release();
    const { ok, ...rest } = await tally;
    assert.ok(ok <= 256 && ok === server.calls('slow').length, `${ok} ran`);
    assert.match(Object.keys(rest).join(), /256 requests in flight/);
  });

  await t.test('a call before the handshake is refused', async () => {
    view = await open('early');
    assert.match((await view.evaluate('early')).error.message, /ui\/initialize first/);
    assert.ok((await echo({})).result);
  });

  await t.test('a page that a view embeds cannot speak for it', async () => {
    view = await open('embedding');
    await until('the page to speak', () => stranger.requests.some(({ url }) => url === '/spoke'));
    await echo({ text: 'from the view' });
    const speakers = server.calls('echo').map((it) => it.arguments?.text);
    assert.deepEqual(
      speakers.filter((text) => text?.startsWith('from')),
      ['from the view'],
    );
  });

  await t.test('a view reaches neither its wrapper nor the shell', async () => {
    const reach = await view.evaluate(async () => {
      const ways = {
        own: () => document.body,
        wrapper: () => parent.document.body,
        tauri: () => window.__TAURI_INTERNALS__,
        shell: () => fetch('tauri://localhost/'),
        commands: () => fetch('ipc://localhost/run', { method: 'POST' }),
      };
      const outcomes = await Promise.allSettled(Object.values(ways).map(async (way) => way()));
      return Object.keys(ways).filter((_, index) => outcomes[index].value);
    });
    assert.deepEqual(reach, ['own']);
  });

  await t.test('no view covers a confirmation, however large it makes itself', async () => {
    view = await open('cover');
    await view.notify('ui/notifications/size-changed', { height: 1e6 });
    const answer = view.exchange('tools/call', { name: 'buy' });
    const card = await app.waitFor('alertdialog');
    for (const mode of ['pip', 'fullscreen', 'inline']) {
      assert.deepEqual(await view.request('ui/request-display-mode', { mode }), { mode });
      await view.waitForMessage('ui/notifications/host-context-changed', ({ params }) => params.displayMode === mode);
      await until(`the view to show, in ${mode} mode, and not on the card`, async () => {
        const [inCard, inWindow] = [await card.rect(), await app.windowRect()].map((rect) =>
          app.screenshot(rect).boundsOf(MAGENTA),
        );
        return inWindow && !inCard;
      });
    }
    await app.answer('Deny');
    assert.ok((await answer).error);
  });

  await t.test('HTML past the limit is not loaded', async () => {
    await play(call('huge'));
    await app.waitForText(/too large/i);
  });

  const floods = {
    'log lines and heights': () => {
      view.notify('notifications/message', { level: 'info', data: 'x'.repeat(200) });
      view.notify('ui/notifications/size-changed', { height: 50 + Math.random() * 1e9 });
    },
    'refused calls and forged reports': () => {
      view.post({ jsonrpc: '2.0', id: 'channel-flood', method: 'tools/call', params: { name: 'forbidden' } });
      view.notify('vitrine/blocked', { directive: 'img-src', url: `http://${(Math.random() * 1e9) | 0}.localhost` });
    },
    'dialogs and model context': () => {
      alert('Look');
      view.notify('vitrine/error', { message: String(Math.random()) });
      const content = [{ type: 'text', text: String(Math.random()) }];
      view.post({ jsonrpc: '2.0', id: 'channel-flood', method: 'ui/update-model-context', params: { content } });
    },
  };
  for (const [name, flood] of Object.entries(floods)) {
    await t.test(`the shell works through a flood of ${name}`, async () => {
      const flooder = await open('flood');
      await flooder.evaluate(`(${keepFlooding})(${flood}, '${name}')`);
      await until('the flood to arrive', () => server.calls('echo').some((it) => it.arguments?.text === name));
      await shellStillWorks();
      const frame = (await app.findAll('region', 'View flood from shop')).at(-1);
      await frame.click('button', 'View actions');
      await app.click('menuitem', 'Close view');
      await frame.waitForText('This view is closed');
    });
  }
});
