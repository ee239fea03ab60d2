// The first launch: the demo's apps work with no model, and a provider is a few steps away.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { launch, scriptedModel } from '../support/index.js';

test('the first launch', async (t) => {
  const app = await launch(t, { settings: null });

  async function open(name) {
    await app.click('button', 'New chat');
    await app.within('region', 'Apps').click('button', name);
    await app.waitFor('region', `View ${name} from demo`);
  }

  await t.test('an order is approved, with the total shown in the confirmation', async () => {
    await open('Review orders');
    await app.views.click('button', 'Approve ORD-1041');
    await app.within('alertdialog').waitForText('orders.prepare');
    await app.answer('Allow once');
    await app.within('alertdialog').waitForText(/orders\.commit[^]*2,560\.00/);
    await app.answer('Allow once');
    await app.views.waitFor('button', 'Decided 2');
  });

  await t.test('a meeting is booked', async () => {
    await open('Schedule a meeting');
    await app.views.click('button', /^\d\d:\d\d, free$/);
    await app.views.click('button', 'Book meeting');
    await app.answer('Allow once');
    await app.views.waitFor('heading', /^Booked: /);
  });

  await t.test('the sales filter becomes context that can be read', async () => {
    await open('Analyze sales');
    await app.views.click('button', 'Europe');
    await app.click('button', 'Context from Analyze sales');
    await app.waitForText(/will tell the model[^]*Europe/);
  });

  const model = await scriptedModel(t, ['Europe is up.', 'I cannot tell.']);

  await t.test('a message with no model leads to adding one, and is kept', async () => {
    await app.fill('textbox', 'Message', 'How is it going?');
    await app.press('Return');
    const dialog = app.within('dialog');
    await dialog.click('radio', 'OpenAI-compatible');
    await dialog.click('button', 'Continue');
    await dialog.waitForText('This is required.');
    await dialog.fill('textbox', 'Address', model.entry.baseUrl);
    await dialog.click('button', 'Continue');
    await dialog.click('option', 'scripted-model');
    await app.gone('dialog');
    await app.click('button', 'Send');
    await app.waitForText('Europe is up.');
    assert.match((await model.request(0)).text, /How is it going\?/);
    assert.match((await model.request(0)).text, /Europe/);
  });

  await t.test('context can be removed', async () => {
    await app.views.click('button', 'Asia Pacific');
    await app.waitForText(/will tell the model[^]*Asia Pacific/);
    await app.click('button', 'Remove Context from Analyze sales');
    await app.gone('button', 'Context from Analyze sales');
  });

  await t.test('a follow-up from the view is labelled as the view’s', async () => {
    await app.views.click('button', 'Ask about this');
    await app.answer('Allow once');
    await app.within('article', 'Sent by the view Analyze sales from demo').waitForText('What stands out in sales for Asia Pacific');
  });

  await t.test('the launcher opens an app from the keyboard', async () => {
    await app.press('ctrl+k');
    await app.waitFor('option', 'Analyze sales');
    await app.type('orders');
    await app.gone('option', 'Analyze sales');
    await app.press('Return');
    await app.waitFor('region', 'View Review orders from demo');
  });
});
