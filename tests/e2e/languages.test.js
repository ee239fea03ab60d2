import assert from 'node:assert/strict';
import { test } from 'node:test';
import { call, fixtureServer, httpError, launch, scriptedModel, until, viewPage } from '../support/index.js';

const GREEN = [0, 200, 0];
const page = viewPage({
  head: '<style>html { background: rgb(0 200 0) }</style>',
  body: '<button>Buy</button>',
  appCapabilities: { availableDisplayModes: ['inline', 'pip'] },
});

async function open(t, env, composer, ...replies) {
  const shop = await fixtureServer(t, { tools: { stall: { view: page } } });
  const model = await scriptedModel(t, [call('stall'), ...replies]);
  return { shop, app: await launch(t, { servers: { shop }, model, env, composer, args: ['--prompt', '看看水果'] }) };
}

test('under a Chinese locale the window speaks Chinese, whatever the input method needs', async (t) => {
  const { app, shop } = await open(t, { LANG: 'zh_CN.UTF-8', LC_CTYPE: 'C.UTF-8' }, '消息', httpError(401, 'Incorrect API key'));
  await app.within('alertdialog').waitForText('模型想使用 shop 的工具');
  await app.answer('允许一次');
  assert.equal((await shop.nextView()).host.hostContext.locale, 'zh-CN');
  await app.within('region', '来自 shop 的视图“stall”').waitForText('来自 shop 的应用');
  await app.waitForText(/API 密钥被拒绝[^]*Incorrect API key/);
});

test('under a right-to-left locale the layout mirrors, and views stay on their slots', async (t) => {
  const { app, shop } = await open(t, { LANG: 'ar_EG.UTF-8' });
  await app.answer('Allow once');
  const view = await shop.nextView();
  const slot = async () => (await app.waitFor('group', 'Content of stall')).rect();
  const paintedOnSlot = () =>
    until('the view to be painted on its slot', async () => {
      const [painted, wanted] = [app.screenshot().boundsOf(GREEN), await slot()];
      return painted && ['x', 'y', 'width'].every((side) => Math.abs(painted[side] - wanted[side]) <= 2);
    });
  const x = async (role, name) => (await (await app.waitFor(role, name)).rect()).x;

  await paintedOnSlot();
  assert.ok((await x('navigation', 'Chats')) > (await x('textbox', 'Message')));
  await app.view(view).click('button', 'Buy');
  await until('the click to reach the view', () => view.evaluate(() => document.activeElement.textContent === 'Buy'));

  await app.click('button', 'Pin beside the chat');
  await app.waitForText('stall is pinned beside the chat.');
  await paintedOnSlot();
  const pinned = await slot();
  assert.ok(pinned.x < (await x('textbox', 'Message')));

  // The divider also moves with no drag.
  await app.click('separator', 'Width of the pinned view');
  await app.click('menuitem', 'To the left');
  await until('the view to narrow', async () => (await slot()).width < pinned.width - 100);
  await paintedOnSlot();

  await app.click('button', 'View actions');
  await app.click('menuitem', 'Picture in picture');
  await app.waitForText('stall is in picture in picture.');
  await paintedOnSlot();
});
