import assert from 'node:assert/strict';
import { test } from 'node:test';
import { call, fixtureServer, launch, scriptedModel, until, viewPage } from '../support/index.js';
import { chooseInFrame, confirm, frameOf, loadAfter, loadsOf } from '../support/view-frames.js';

const RESULT = {
  content: [{ type: 'text', text: 'Three pears' }],
  structuredContent: { pears: 3, price: 0.1, note: null },
  _meta: { 'shop/cursor': 'abc' },
};

const page = (title, script = '') =>
  viewPage({
    head: `<title>${title}</title>`,
    body: `<button>Touch</button> ${title} shows <output></output>`,
    script: `
      view.ready.then(() => view.notify('ui/notifications/size-changed', { height: 48 }));
      view.on('ui/notifications/tool-result', ({ content }) => {
        document.querySelector('output').textContent = content[0].text;
      });
      ${script}`,
  });

const stateOf = (view) => view.host.hostContext.viewState;
const storageOf = (view) => view.evaluate(() => ({ ...localStorage }));

/** The answer to a request shows that the host has dealt with all that was sent before it. */
const store = (view, items, state) =>
  view.evaluate(
    async (items, state) => {
      await Object.assign(localStorage, items);
      await view.request('ui/set-view-state', { state });
    },
    items,
    state,
  );

test('views keep their state', async (t) => {
  const pad = { uri: 'ui://same/pad', html: page('Pad') };
  const orderOnLoad = `view.ready.then(() => {
    window.order = view.request('tools/call', { name: 'order' });
    window.stock = view.request('tools/call', { name: 'stock' });
  });`;
  const shop = await fixtureServer(t, {
    tools: {
      pad: { view: pad, handler: () => RESULT },
      twin: { view: pad },
      list: { view: page('List') },
      till: { view: page('Till', orderOnLoad), handler: () => 'The receipt' },
      order: {},
      stock: { annotations: { readOnlyHint: true } },
    },
  });
  const rival = await fixtureServer(t, { tools: { copy: { view: pad } } });
  const model = await scriptedModel(t);
  const app = await launch(t, { servers: { shop, rival }, model, policy: 'permissive' });

  const serverOf = (tool) => (tool === 'copy' ? rival : shop);
  const latest = (tool) => loadsOf(serverOf(tool), tool).at(-1);
  const PADS = ['pad', 'twin', 'list', 'copy'];
  const reloading = (tools, action) => {
    const loads = tools.map((tool) => loadAfter(serverOf(tool), tool, () => {}));
    return Promise.all([...loads, action()]);
  };
  const openChat = (title) => app.click('button', title);

  await t.test('localStorage belongs to one resource of one server, and state to one view', async () => {
    model.script(call('pad', { item: 'pear' }), 'One.');
    const first = await loadAfter(shop, 'pad', () => app.send('Pads'));
    assert.equal(stateOf(first), null);
    await store(first, { colour: 'grün 🍐' }, { page: 2 });
    await app.idle();

    model.script([call('twin'), call('list'), call('copy')], 'Three more.');
    const [twin, list, copy] = await reloading(['twin', 'list', 'copy'], () => app.send('More'));
    assert.deepEqual(await storageOf(twin), { colour: 'grün 🍐' });
    assert.deepEqual(await storageOf(list), {});
    assert.deepEqual(await storageOf(copy), {});
    assert.deepEqual([twin, list, copy].map(stateOf), [null, null, null]);
    await store(list, { sort: 'name' }, { row: 7 });
    await store(copy, { colour: 'red' }, { page: 9 });
  });

  await t.test("two views of one resource see each other's changes, as tabs do", async () => {
    await latest('pad').evaluate(() => {
      window.heard = [];
      addEventListener('storage', ({ key, oldValue, newValue, storageArea }) =>
        window.heard.push([key, oldValue, newValue, storageArea === localStorage]),
      );
    });
    await store(latest('twin'), { size: 'large' }, { page: 5 });
    const heard = await until('a storage event', () => latest('pad').evaluate(() => window.heard[0]));
    assert.deepEqual(heard, ['size', null, 'large', true]);
    assert.deepEqual(await storageOf(latest('pad')), { colour: 'grün 🍐', size: 'large' });
    assert.deepEqual(await storageOf(latest('copy')), { colour: 'red' });
  });

  await t.test('a page that reloads itself finds what it has just saved', async () => {
    const again = await loadAfter(shop, 'list', () => {
      latest('list').evaluate(() => {
        addEventListener('pagehide', () => localStorage.setItem('left', 'yes'));
        localStorage.setItem('sort', 'date');
        location.reload();
      });
    });
    assert.deepEqual(await storageOf(again), { sort: 'date', left: 'yes' });
    assert.deepEqual(stateOf(again), { row: 7 });
  });

  await t.test('after a kill, each view is rebuilt from its input, whole result, state and storage', async () => {
    await app.idle();
    await app.kill();
    const [pad, twin, , copy] = await reloading(PADS, async () => {
      await app.start();
      await openChat('Pads');
    });
    assert.deepEqual([pad, twin, copy].map(stateOf), [{ page: 2 }, { page: 5 }, { page: 9 }]);
    assert.deepEqual(await storageOf(pad), { colour: 'grün 🍐', size: 'large' });
    assert.deepEqual(await storageOf(copy), { colour: 'red' });
    assert.deepEqual((await pad.waitForMessage('ui/notifications/tool-input')).params, { arguments: { item: 'pear' } });
    assert.deepEqual((await pad.waitForMessage('ui/notifications/tool-result')).params, RESULT);
    assert.equal(shop.calls('pad').length, 1);
    await frameOf(app, 'pad').waitForText(/Result from .+ ago/);
  });

  await t.test('what a view saves as the window closes is there at the next start', async () => {
    await latest('pad').evaluate(() =>
      view.on('ui/resource-teardown', async () => {
        await view.request('ui/set-view-state', { state: { page: 3 } });
        localStorage.setItem('colour', 'blue');
      }),
    );
    await app.click('button', 'New chat');
    model.script(call('till'), 'Ordered.');
    await app.send('Till');
    await shop.waitForCall('order');
    await app.idle();
    assert.doesNotMatch(await frameOf(app, 'till').text(), /Result from/);
    await openChat('Pads');
    await frameOf(app, 'pad').waitFor('group');

    await app.quit();
    const [pad] = await reloading(PADS, async () => {
      await app.start();
      await openChat('Pads');
    });
    assert.deepEqual(stateOf(pad), { page: 3 });
    assert.equal((await storageOf(pad)).colour, 'blue');
  });

  await t.test("clearing a view's data leaves other resources and servers alone", async () => {
    await chooseInFrame(app, 'pad', 'Clear saved data');
    const pad = await loadAfter(shop, 'pad', () => confirm(app, 'Clear saved data'));
    assert.equal(stateOf(pad), null);
    assert.deepEqual(await storageOf(pad), {});
    assert.deepEqual(await storageOf(latest('twin')), {});
    const [list, copy] = await reloading(['list', 'copy'], async () => {
      await chooseInFrame(app, 'list', 'Reload');
      await chooseInFrame(app, 'copy', 'Reload');
    });
    assert.deepEqual([list, copy].map(stateOf), [{ row: 7 }, { page: 9 }]);
    assert.equal((await storageOf(list)).sort, 'date');
    assert.deepEqual(await storageOf(copy), { colour: 'red' });
  });

  await t.test("clearing a server's data reaches all its views, and no others", async () => {
    await app.click('button', /servers/i);
    await app.click('button', 'Actions for shop');
    await app.click('menuitem', 'Clear view data');
    const [, twin, list] = await reloading(['pad', 'twin', 'list'], async () => {
      await confirm(app, 'Clear view data');
      await openChat('Pads');
    });
    assert.deepEqual([twin, list].map(stateOf), [null, null]);
    assert.deepEqual(await storageOf(list), {});
    const copy = await loadAfter(rival, 'copy', () => chooseInFrame(app, 'copy', 'Reload'));
    assert.deepEqual([stateOf(copy), await storageOf(copy)], [{ page: 9 }, { colour: 'red' }]);
  });

  await t.test(
    'an old view takes no focus and replays no side effect until touched, even under `permissive`',
    async () => {
      const till = await loadAfter(shop, 'till', () => openChat('Till'));
      await till.evaluate(() => window.stock);
      await till.evaluate(() => document.querySelector('button').focus());
      await app.type('Still mine');
      await app.within('textbox', 'Message').waitForText('Still mine');
      await frameOf(app, 'till').waitForText('A call that could change something waits until you use this view.');
      await till.evaluate(() => document.querySelector('button').click());
      await till.request('tools/call', { name: 'stock' });
      assert.equal(shop.calls('order').length, 1);

      await app.view(till).click('button', 'Touch');
      await till.evaluate(() => window.order);
      assert.equal(shop.calls('order').length, 2);
      await frameOf(app, 'till').textGone('waits');
    },
  );

  await t.test(
    'history is folded as it was and drawn with the HTML that it had, and Reload takes the latest but replays nothing',
    async () => {
      shop.tools.till.view = page('New till', orderOnLoad);
      await frameOf(app, 'till').click('button', 'Collapse view');
      await frameOf(app, 'till').waitFor('button', 'Expand view');
      await app.restart();
      await openChat('Till');
      // It draws before its server is up, and only then is its load counted.
      await loadAfter(shop, 'till', () => frameOf(app, 'till').click('button', 'Expand view'));
      await app.view('Till').waitForText('Till shows The receipt');
      const reloaded = await loadAfter(shop, 'till', () => chooseInFrame(app, 'till', 'Reload'));
      await app.view('New till').waitForText('New till shows The receipt');
      await reloaded.evaluate(() => window.stock);
      await frameOf(app, 'till').waitForText('waits until you use this view');
      assert.equal(shop.calls('order').length, 2);
      await frameOf(app, 'till').click('button', 'Resume');
      await shop.waitForCall('order', 2);
      await chooseInFrame(app, 'till', 'Reload');
      await shop.waitForCall('order', 3);
    },
  );

  await t.test('a view whose server is gone still draws, marked as disconnected', async () => {
    assert.doesNotMatch(await frameOf(app, 'till').text(), /Disconnected/);
    app.writeSettings({ servers: { rival } });
    await frameOf(app, 'till').waitForText('Disconnected from shop');

    await openChat('Pads');
    await app.views.waitForText('Pad shows Three pears');
    await frameOf(app, 'pad').waitForText('Disconnected from shop');
    assert.doesNotMatch(await frameOf(app, 'copy').text(), /Disconnected/);

    app.writeSettings({ servers: { shop, rival } });
    await frameOf(app, 'pad').textGone('Disconnected');
  });
});
