import assert from 'node:assert/strict';
import { test } from 'node:test';
import { call, launch, officialServer, scriptedModel, until } from '../support/index.js';

test('official MCP Apps work inside a chat', async (t) => {
  const model = await scriptedModel(t);
  const servers = { budget: officialServer('budget-allocator'), clock: officialServer('basic-vanillajs') };
  const app = await launch(t, { servers, model });

  await t.test("a prompt, the model's call and a confirmation draw budget-allocator inline", async () => {
    model.script(['Let me look.', call('get-budget-data')], 'Here is your **budget**.');
    await app.send('Show my budget');
    await app.waitFor('button', /^Allow once/);
    assert.match(await app.text(), /get-budget-data/);
    assert.equal(model.requests.length, 1);
    await app.answer('Allow once');

    const view = app.view('Budget Allocator');
    await view.waitFor('slider');
    await view.waitForText('Allocated: $100,000 / $100,000');
    await app.waitForText('Here is your budget.');
    assert.match((await model.request(1)).results[0], /Marketing/);

    const marketingBlue = [0x3b, 0x82, 0xf6];
    const composer = await app.find('textbox', 'Message');
    await until('the chart to be painted in the transcript, above the composer', async () => {
      const { clip } = await view.surface();
      return (
        clip.y + clip.height <= (await composer.rect()).y &&
        app.screenshot(clip).boundsOf(marketingBlue, 2)?.height > 30
      );
    });
  });

  await t.test('a click in basic-vanillajs reaches its server, and the answer appears', async () => {
    model.script(call('get-time'), 'That is the time.');
    await app.click('button', 'New chat');
    await app.send('What time is it?');
    await app.answer('Allow once');

    const view = app.view('Get Time App');
    const shownTime = async () => Date.parse((await view.text()).match(/\d{4}-\d\d-\d\dT[\d:.]+Z/)?.[0]);
    const first = await until('the time from the first call', shownTime);
    await app.waitForText('That is the time.');
    await view.click('button', 'Get Server Time');
    await app.waitFor('button', /^Allow once/);
    assert.equal(await shownTime(), first);
    await app.answer('Allow once');
    await until('a later time', async () => (await shownTime()) > first);
  });

  await t.test('closing the window ends every process', async () => {
    assert.equal(await app.quit(), 0);
    await until('the servers and webviews to end', () => app.processes().length === 0);
  });
});
