import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { fixtureServer, launch, viewPage } from '../support/index.js';
import { newChat, runTool } from './connecting/steps.js';

test('a watched server restarts, and its view is drawn again without another call', async (t) => {
  const show = { view: viewPage({ body: '<p>First draft</p>' }), handler: ({ item }) => `One ${item}` };
  const shop = await fixtureServer(t, { tools: { show } });
  const stall = { view: viewPage({ body: '<p>Old stall</p>' }) };
  const market = await fixtureServer(t, { transport: 'http', tools: { stall } });
  const servers = { shop: { ...shop.entry, watch: ['../../shop/**/*.html'] }, market: { ...market.entry, watch: ['../../shop/market.js'] } };
  const app = await launch(t, { start: false, servers });
  const save = (name) => {
    const file = join(app.home, 'shop', name);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, name);
  };
  save('views/list.html');
  await app.start(['--open', 'shop/show', '--args', '{"item":"pear"}']);
  await (await shop.nextView()).request('ui/set-view-state', { state: { page: 2 } });

  await t.test('with its input, result and state, from a new URI', async () => {
    show.view = { uri: 'ui://fixture/second', html: viewPage({ body: '<p>Second draft</p>' }) };
    save('views/list.html');
    const view = await shop.nextView();
    await app.view(view).waitForText('Second draft');
    assert.deepEqual((await view.waitForMessage('ui/notifications/tool-input')).params.arguments, { item: 'pear' });
    assert.equal((await view.waitForMessage('ui/notifications/tool-result')).params.content[0].text, 'One pear');
    assert.deepEqual(view.host.hostContext.viewState, { page: 2 });
    assert.deepEqual([shop.starts.length, shop.calls().length], [2, 1]);
  });

  await t.test('a view that failed comes back once it is mended', async () => {
    show.view = { html: viewPage(), mimeType: 'text/plain' };
    save('list.html');
    await app.waitForText('The view has the MIME type text/plain');
    show.view = viewPage({ body: '<p>Third draft</p>' });
    save('new/deep/list.html');
    await app.views.waitForText('Third draft');
  });

  await t.test('a test beside the window is not refused, obeys a block, and adds no chat', async () => {
    show.view = viewPage({ channel: false });
    shop.tools.other = show;
    const { code, stderr } = await app.cli(['test', 'shop/other', '--args', '{"item":"plum"}']);
    assert.equal(code, 0, stderr);
    await app.click('button', 'View actions');
    await app.click('menuitem', 'Block view');
    await app.click('button', 'Block view');
    await app.waitForText('refused or blocked');
    assert.match((await app.cli(['test', 'shop/show'])).stdout, /error view-stopped: The view is blocked/);
    await app.restart();
    await app.waitFor(['button', 'link'], /^show/);
    assert.deepEqual(await app.findAll(['button', 'link'], /^other/), []);
  });

  await t.test('a remote server is connected again', async () => {
    await newChat(app);
    await runTool(app, 'market', 'stall');
    await app.views.waitForText('Old stall');
    stall.view = viewPage({ body: '<p>New stall</p>' });
    market.die();
    save('market.js');
    await app.views.waitForText('New stall');
    assert.equal(market.calls().length, 1);
    const frame = app.within('region', 'View stall from market');
    await frame.textGone('Disconnected');
  });
});
