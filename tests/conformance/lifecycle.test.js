// From the server's first message to the view's last.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fixtureServer, hold, until, viewPage } from '../support/index.js';
import { chooseFromMenu, closeView, openStage, pending, text } from './stage.js';

const [PARTIAL, INPUT, RESULT, CANCELLED] = ['input-partial', 'input', 'result', 'cancelled'].map(
  (name) => `ui/notifications/tool-${name}`,
);
const TEARDOWN = 'ui/resource-teardown';

const feedOf = (view) => view.received.map(({ method }) => method).filter((method) => method?.includes('/tool-'));

test('the life of a view', async (t) => {
  const capabilities = { tools: { listChanged: true }, resources: { listChanged: true, subscribe: true } };
  const modern = await fixtureServer(t, { era: 'modern' });
  const stage = await openStage(t, { definition: { capabilities }, otherServers: { modern } });
  const { app, server, model } = stage;

  await t.test('A-01: the extension is in the capabilities, with a handshake and without', async () => {
    const inHandshake = (await server.waitForMessage('initialize')).params.capabilities;
    const inRequest = (await modern.waitForMessage('tools/list')).params._meta['io.modelcontextprotocol/clientCapabilities'];
    for (const { extensions } of [inHandshake, inRequest]) {
      assert.ok(extensions['io.modelcontextprotocol/ui'].mimeTypes.includes('text/html;profile=mcp-app'));
    }
  });

  await t.test('A-02: a resource that is not listed, in base64, named by the flat key', async () => {
    const uri = 'ui://shop/unlisted';
    const blob = Buffer.from(viewPage({ body: '<p>Größe 日本語</p>' })).toString('base64');
    const view = await stage.show({
      tool: { view: undefined, _meta: { 'ui/resourceUri': uri } },
      resources: { [uri]: { blob, listing: false } },
    });
    await app.view(view).waitForText('Größe 日本語');
    await server.waitForMessage('resources/read', ({ params }) => params.uri === uri);
  });

  await t.test('A-14, A-18, A-21, A-23: a view that speaks at once, then delays `initialized` until its call is over', async () => {
    const result = { content: [text('Two pears')], structuredContent: { pears: 2 }, _meta: { 'shop/key': 'for-the-view' } };
    const script = async () => {
      const appInfo = { name: 'slow', version: '1' };
      await view.request('ui/initialize', { appInfo, appCapabilities: {}, protocolVersion: '2026-01-26' });
      document.body.innerHTML = '<button>Go on</button>';
      await view.request('tools/call', { name: 'wait' });
      await view.request('ping');
      window.early = view.received.filter(({ method }) => method);
      view.connect();
    };
    const waiting = hold();
    const started = await stage.start({
      page: { script, handshake: false },
      args: { item: 'pear' },
      tool: { handler: () => result },
      tools: { wait: { handler: () => waiting.wait() } },
    });
    await waiting.reached();
    await started.ended();
    await stage.add({ tools: { another: {} } });
    waiting.release();

    const view = await started.view();
    assert.deepEqual((await view.waitForMessage(RESULT)).params, result);
    assert.deepEqual(await view.evaluate(() => window.early), []);
    assert.deepEqual(feedOf(view), [INPUT, RESULT]);
    assert.deepEqual(view.messages(INPUT)[0].params, { arguments: { item: 'pear' } });
    assert.deepEqual(model.requests.at(-1).results.map((sent) => sent.includes('Two pears')), [true]);
    assert.doesNotMatch(JSON.stringify(model.requests.at(-1).body), /for-the-view/);
  });

  await t.test('A-21, A-22, A-23: partial arguments as the model streams them, then the whole, then the result', async () => {
    const [first, second, running] = [hold(), hold(), hold()];
    const started = await stage.start({
      args: ['{"title":"Spring', first, ' sale","items":[1,', second, '2]}'],
      tool: { handler: () => running.wait() },
    });
    const view = await started.view();
    await view.waitForMessage(PARTIAL, ({ params }) => params.arguments.title === 'Spring');
    first.release();
    await view.waitForMessage(PARTIAL, ({ params }) => params.arguments.items?.[0] === 1);
    assert.deepEqual(server.calls(started.name), []);
    second.release();
    assert.deepEqual((await view.waitForMessage(INPUT)).params.arguments, { title: 'Spring sale', items: [1, 2] });
    running.release();
    await view.waitForMessage(RESULT);
    await started.ended();

    await view.request('tools/call', { name: 'noop' });
    await view.sync();
    assert.deepEqual(feedOf(view).slice(feedOf(view).indexOf(INPUT)), [INPUT, RESULT]);
  });

  await t.test('A-24: Stop while the tool runs', async () => {
    const started = await stage.start({ tool: { handler: () => hold().wait() } });
    const view = await started.view();
    await view.waitForMessage(INPUT);
    await app.click('button', 'Stop');
    assert.match((await view.waitForMessage(CANCELLED)).params.reason, /stopped|cancelled/);
    await until('the server to hear of it', () => server.calls(started.name)[0].cancelled);
    assert.deepEqual(feedOf(view), [INPUT, CANCELLED]);
  });

  await t.test('A-24: Stop while the arguments stream', async () => {
    const started = await stage.start({ args: ['{"title":"Spr', hold()] });
    const view = await started.view();
    await view.waitForMessage(PARTIAL);
    await app.click('button', 'Stop');
    await view.waitForMessage(CANCELLED);
    assert.deepEqual(view.messages(INPUT), []);
    assert.deepEqual(server.calls(started.name), []);
  });

  await t.test('D-02: a result with `isError`', async () => {
    const result = { content: [text('Sold out')], structuredContent: { left: 0 }, isError: true };
    const view = await stage.show({ tool: { handler: () => result } });
    await view.sync();
    assert.deepEqual(view.messages(RESULT)[0].params, result);
    assert.deepEqual(feedOf(view), [INPUT, RESULT]);
  });

  await t.test('A-24, D-02: a JSON-RPC error from the server', async () => {
    const handler = () => Promise.reject(Object.assign(new Error('The till is broken'), { code: -32603 }));
    const started = await stage.start({ tool: { handler } });
    const view = await started.view();
    assert.match((await view.waitForMessage(CANCELLED)).params.reason, /The till is broken/);
    await started.ended();
    assert.deepEqual(feedOf(view), [INPUT, CANCELLED]);
  });

  await t.test('A-33, A-34: a view saves its work during the teardown of a reload, a close and the deletion of its chat', async () => {
    const script = () =>
      view.on('ui/resource-teardown', async () => {
        await view.request('ping');
        await view.request('tools/call', { name: 'save' });
      });
    const first = await stage.show({ page: { script, body: '<button>Touch</button>' }, tools: { save: {} } });
    await stage.viewAfter(() => chooseFromMenu(app, 'Reload'));
    await server.waitForCall('save', 0);

    await closeView(app);
    await server.waitForCall('save', 1);

    const reopened = await stage.viewAfter(() => app.click('button', 'Reload'));
    // A view that was closed makes such a call only once the user has touched it.
    await app.view(reopened).click('button', 'Touch');
    await app.click('button', 'Go');
    await app.click('button', 'Actions for Go');
    await app.click('menuitem', 'Delete');
    await server.waitForCall('save', 2);
    assert.equal(server.calls(first.tool).length, 1);
  });

  await t.test('A-34, D-05, V-08: a view asks to go, and never answers the teardown', async () => {
    let read;
    const view = await stage.show({
      page: { body: '<p>Leaving</p>', script: () => view.on('ui/resource-teardown', () => new Promise(() => {})) },
      resources: { 'shop://slow': (_, request) => ((read = request), hold().wait()), 'shop://stock': '3' },
    });
    await app.view(view).waitForText('Leaving');
    await view.request('resources/subscribe', { uri: 'shop://stock' });
    pending(view.request('resources/read', { uri: 'shop://slow' }));
    await until('the read to reach the server', () => read);

    pending(view.notify('ui/notifications/request-teardown'));
    await view.waitForMessage(TEARDOWN);
    await until('the read to be cancelled', () => read.cancelled);
    await server.waitForMessage('resources/unsubscribe', ({ params }) => params.uri === 'shop://stock');
    await app.waitForText('This view is closed.');
    await app.view(view).textGone('Leaving');
  });

  await t.test('A-33: quitting the app', async () => {
    const script = () => view.on('ui/resource-teardown', () => view.request('tools/call', { name: 'farewell' }));
    await stage.show({ page: { script }, tools: { farewell: {} } });
    assert.equal(await app.quit(), 0);
    await server.waitForCall('farewell');
  });
});
