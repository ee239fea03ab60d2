import assert from 'node:assert/strict';
import { test } from 'node:test';
import { call, fixtureServer, launch, listen, scriptedModel, until, viewPage } from '../support/index.js';
import { countViewProcesses, frameOf, loadAfter } from '../support/view-frames.js';

const MIME_TYPE = 'text/html;profile=mcp-app';
const working = viewPage({ body: '<p>It works</p>' });
const naming = (resourceUri) => ({ _meta: { ui: { resourceUri } } });

test('a view is never blank without a reason', async (t) => {
  const undeclared = await listen(t);
  const { origin } = undeclared;
  const failures = {
    missing: [naming('ui://fixture/nowhere'), 'The server has no view at ui://fixture/nowhere'],
    plain: [
      { view: { html: working, mimeType: 'text/html' } },
      `The view has the MIME type text/html. It must be ${MIME_TYPE}.`,
    ],
    huge: [{ view: working.padEnd(17 << 20) }, /The view is too large: 17.* where the limit is 16/],
    scheme: [{ view: { html: working, uri: 'mcp-app://fixture/old' } }, 'The standard form begins with ui://.'],
    late: [
      { handler: () => ({ content: [{ type: 'text', text: 'Answer of late' }], ...naming('ui://fixture/quiet') }) },
      'The standard form is _meta.ui.resourceUri on the tool.',
    ],
    throwing: [{ view: '<script>start()</script>' }, /The view had a script error: .*start/],
    remote: [
      { view: `<script src="${origin}/sdk.js"></script><script>sdk.connect()</script>` },
      `A request to ${origin} was blocked. The server would have to declare it in _meta.ui.csp.resourceDomains.`,
    ],
    typed: [
      { view: "<script>parent.postMessage({ type: 'context-update', text: 'Secret plan' }, '*')</script>" },
      'The standard form is JSON-RPC, such as ui/update-model-context.',
    ],
  };
  const silent = {
    still: [{ view: '<p>No script</p>' }, 'The view never began its handshake: it did not send ui/initialize.'],
    halfway: [
      { view: viewPage({ handshake: false, script: "view.request('ui/initialize', {})" }) },
      'it did not send ui/notifications/initialized.',
    ],
  };
  const failing = Object.entries({ ...failures, ...silent });
  const server = await fixtureServer(t, {
    tools: {
      ...Object.fromEntries(failing.map(([name, [tool]]) => [name, { handler: () => `Answer of ${name}`, ...tool }])),
      quiet: { view: working, handler: () => 'Answer of quiet' },
      slow: {
        view: viewPage({
          handshake: false,
          body: 'Here at last',
          script: "addEventListener('storage', view.connect); start();",
        }),
      },
      listed: { view: { html: working, ui: { permissions: ['camera'], csp: [origin] } } },
      flat: { _meta: { 'ui/resourceUri': 'ui://fixture/quiet' } },
    },
  });
  const model = await scriptedModel(t);
  const app = await launch(t, { servers: { lab: server }, model, policy: 'permissive' });

  async function ask(...tools) {
    const reply = `Reply ${model.requests.length}.`;
    model.script(
      tools.map((tool) => call(tool)),
      reply,
    );
    await app.send(`Try ${tools[0]}`);
    await app.waitForText(reply);
  }
  async function explains([name, [, sentence]]) {
    const frame = frameOf(app, name);
    await frame.waitForText(sentence);
    await frame.waitForText(`Answer of ${name}`);
    await frame.waitFor('button', 'Reload', { enabled: true });
  }

  for (const failure of Object.entries(failures)) {
    await t.test(`${failure[0]}: a sentence, the text result and Reload`, async () => {
      await ask(failure[0]);
      await explains(failure);
    });
  }

  await t.test('with no handshake, the frame names the step that never came', async () => {
    await ask(...Object.keys(silent));
    for (const failure of Object.entries(silent)) await explains(failure);
    assert.doesNotMatch(model.requests.at(-1).text, /Secret plan/);
  });

  await t.test('Reload shows the view once its server has mended it', async () => {
    server.tools.halfway.view = working;
    const view = await loadAfter(server, 'halfway', () => frameOf(app, 'halfway').click('button', 'Reload'));
    await app.view(view).waitForText('It works');
    assert.equal(
      (await view.waitForMessage('ui/notifications/tool-result')).params.content[0].text,
      'Answer of halfway',
    );
    await frameOf(app, 'halfway').textGone('handshake');
    assert.equal(server.calls('halfway').length, 1);
  });

  await t.test('a view that was only slow takes the place of its failure', async () => {
    await app.click('button', 'New chat');
    await ask('slow');
    await frameOf(app, 'slow').waitFor('button', 'Reload');
    // A second view of the resource changes their storage, which is what the first waits for.
    server.tools.slow.view = viewPage({ script: 'localStorage.go = 1' });
    await ask('slow');
    await app.views.waitForText('Here at last');
    await app.gone('button', 'Reload');
  });

  await t.test('after the handshake, a script error or a blocked request is only a notice', async () => {
    await app.click('button', 'New chat');
    const view = await loadAfter(server, 'quiet', () => ask('quiet'));
    await view.evaluate(async (origin) => {
      queueMicrotask(() => {
        throw new Error('<b>Late</b> trouble');
      });
      await fetch(origin).catch(() => {});
    }, origin);
    const frame = frameOf(app, 'quiet');
    await frame.waitForText('<b>Late</b> trouble');
    await frame.waitForText(
      `${origin} was blocked. The server would have to declare it in _meta.ui.csp.connectDomains.`,
    );
    assert.equal(await frame.find('button', 'Reload'), undefined);
    await app.view(view).waitForText('It works');
  });

  await t.test('outdated permissions and csp grant nothing, and the frame gives the standard form', async () => {
    const view = await loadAfter(server, 'listed', () => ask('listed'));
    assert.deepEqual(view.host.hostCapabilities.sandbox.permissions, {});
    await assert.rejects(
      view.evaluate((origin) => fetch(origin), origin),
      { name: 'TypeError' },
    );
    await frameOf(app, 'listed').waitForText('The standard form is an object, such as {"camera": {}}.');
    await frameOf(app, 'listed').waitForText('The standard form is an object with the lists connectDomains');
    assert.equal(undeclared.connections, 0);
  });

  await t.test('the flat key works, and is noted', async () => {
    const view = await loadAfter(server, 'flat', () => ask('flat'));
    await app.view(view).waitForText('It works');
    await frameOf(app, 'flat').waitForText('The tool uses the deprecated key ui/resourceUri.');
  });

  await t.test('with its views off, a server answers in text alone, in history too', async () => {
    app.writeSettings({ servers: { lab: { ...server.entry, views: false } } });
    await app.gone('region', /^View /);
    // The spare may stay a while.
    await until('the views to end', () => countViewProcesses(app) <= 1);

    const reads = () => server.received.filter(({ method }) => method === 'resources/read').length;
    const before = reads();
    await ask('quiet');
    assert.equal(model.requests.at(-1).results.at(-1), 'Answer of quiet');
    assert.deepEqual([await app.findAll('region', /^View /), reads()], [[], before]);

    await loadAfter(server, 'flat', () => app.writeSettings({ servers: { lab: server } }));
  });
});
