// Confirmations, and the frames around views.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { call, fixtureServer, launch, scriptedModel, until, viewPage } from '../support/index.js';

const board = viewPage({
  body: '<button>Move a card</button>',
  appCapabilities: { availableDisplayModes: ['inline', 'fullscreen', 'pip'] },
});

const form = {
  message: 'Who is it for?',
  requestedSchema: { type: 'object', properties: { name: { type: 'string' }, age: { type: 'integer' } }, required: ['name'] },
};

test('confirmations and frames', async (t) => {
  const server = await fixtureServer(t, {
    tools: {
      pay: {},
      board: { view: board },
      ask: { handler: async (_, request) => JSON.stringify(await request.ask('elicitation/create', form)) },
    },
  });
  const model = await scriptedModel(t, []);
  const app = await launch(t, { servers: { shop: server }, model });
  const card = app.within('alertdialog');

  async function turn(...replies) {
    await app.idle();
    model.script(...replies);
    await app.send('Go on');
  }

  await t.test('a confirmation is answered from the keyboard, which it never takes by itself', async () => {
    await turn(call('pay', { note: `${'x'.repeat(40_000)} the end` }));
    await app.waitFor('button', 'Allow once', { enabled: true });
    await app.waitFor('textbox', 'Message', { focused: true });
    await card.click('button', 'Next part');
    await card.waitForText('the end');
    await app.waitFor('button', 'Allow once', { enabled: true });
    await app.press('ctrl+l');
    await app.waitFor('textbox', 'Message', { focused: true });
    await app.press('shift+Tab');
    await app.waitFor('button', 'Allow once', { focused: true });
    await app.press('Return');
    await server.waitForCall('pay');
    await app.waitFor('textbox', 'Message', { focused: true });
  });

  await t.test('a form keeps what was typed while the user looks elsewhere', async () => {
    await turn(call('ask', {}));
    await app.answer('Allow once');
    await card.click('button', 'Allow and send');
    await card.waitForText('This is required.');
    await card.fill('textbox', 'name', 'Ada');
    await app.click('button', 'New chat');
    await app.waitForText('A confirmation is waiting for you.');
    await app.press('ctrl+j');
    await card.fill('textbox', 'age', '36');
    await app.answer('Allow and send');
    const result = await until('the result', () => model.requests.at(-1).results.find((text) => text.includes('action')));
    assert.deepEqual(JSON.parse(result), { action: 'accept', content: { name: 'Ada', age: 36 } });
  });

  await turn(call('board', {}));
  await app.answer('Allow once');
  const view = await server.nextView();
  const frame = async () => (await app.waitFor('region', 'View board from shop')).rect();
  const surfaceFollows = () =>
    until('the surface to lie on its slot', async () => {
      const [slot, { rect }] = [await (await app.waitFor('group', 'Content of board')).rect(), await app.view(view).surface()];
      return Object.keys(slot).every((side) => Math.abs(slot[side] - rect[side]) <= 1);
    });

  await t.test('picture in picture is moved and resized by pointer and by keys', async () => {
    await app.click('button', 'Picture in picture');
    const grip = await (await app.waitFor('button', 'Move view')).centre();
    const start = await frame();
    await app.drag(grip, { x: grip.x - 200, y: grip.y + 60 });
    await until('it to move', async () => (await frame()).x === start.x - 200 && (await frame()).y === start.y + 60);
    await app.click('button', 'Resize view');
    await app.waitFor('menuitem', 'Down');
    await app.press('Escape');
    await app.waitFor('button', 'Resize view', { focused: true });
    await app.press('Right', 'Up');
    await until('it to resize', async () => (await frame()).width === start.width + 24 && (await frame()).height === start.height - 24);
    await surfaceFollows();
  });

  await t.test('it cannot be dragged over a confirmation or the composer', async () => {
    await turn(call('pay', {}));
    await app.waitFor('button', 'Deny', { enabled: true });
    const composer = await (await app.find('textbox', 'Message')).centre();
    await app.drag(await (await app.find('button', 'Move view')).centre(), composer);
    await surfaceFollows();
    const { y, height } = await frame();
    assert.ok(y + height <= (await (await app.find('alertdialog')).rect()).y);
    await app.answer('Deny');
  });

  await t.test('full screen shows the reply under the view, and Escape leaves it', async () => {
    await app.click('button', 'Full screen');
    await app.gone('region', 'Transcript');
    await turn('Seen from below.');
    await app.within('region', 'Reply').waitForText('Seen from below.');
    await surfaceFollows();
    await app.press('Escape');
    await app.waitFor('region', 'Transcript');
  });

  await t.test('a pinned view stays beside the chat, at the width it is given', async () => {
    await app.click('button', 'Pin beside the chat');
    const divider = await (await app.waitFor('separator', 'Width of the pinned view')).centre();
    const { width } = await frame();
    await app.drag(divider, { x: divider.x + 60, y: divider.y });
    await until('it to narrow', async () => Math.abs((await frame()).width - (width - 60)) <= 1);
    await surfaceFollows();
    const composer = await (await app.find('textbox', 'Message')).rect();
    assert.ok(composer.x + composer.width <= (await frame()).x);
    assert.equal(server.views.length, 1);
  });
});
