// The settings pages.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { call, fixtureServer, launch, scriptedModel, until } from '../support/index.js';

test('the settings pages', async (t) => {
  const shop = await fixtureServer(t, { tools: { pay: {}, refund: {} }, instructions: 'Count twice.' });
  const [typed, pasted] = [await fixtureServer(t, {}), await fixtureServer(t, {})];
  const model = await scriptedModel(t, [call('pay', { to: 'Ada' })]);
  const app = await launch(t, { servers: { shop }, model, args: ['--prompt', 'Pay Ada'] });
  const dialog = app.within('dialog');
  const saved = (pattern) => until(`${pattern} in the settings`, () => pattern.test(readFileSync(app.settingsFile, 'utf8')));

  await app.answer('Allow always');
  await app.idle();
  await app.click('button', 'Settings');

  await t.test('a server shows its instructions and its log, and a tool is switched off', async () => {
    shop.writeStderr('Shelves stocked\n');
    await app.click('button', 'Details of shop');
    await app.click('switch', 'refund');
    await app.waitFor('switch', 'refund', { checked: false });
    await saved(/"disabledTools": \[\s*"refund"/);
    await app.click('button', 'Instructions');
    await app.waitForText('Count twice.');
    await app.click('button', 'Log');
    await app.waitForText('Shelves stocked');
    await app.click('button', 'Details of shop');
  });

  await t.test('a server is added by form; a refusal keeps what was typed', async () => {
    await app.click('button', 'Add a server');
    await dialog.fill('textbox', 'Name', 'shop');
    await dialog.fill('textbox', 'Command or URL', [typed.entry.command, ...typed.entry.args].map((word) => `'${word}'`).join(' '));
    await dialog.click('button', 'Add a variable');
    await dialog.click('checkbox', 'Secret');
    await dialog.fill('textbox', 'Key', 'COLOUR');
    await dialog.fill('textbox', 'Value', 'green');
    await dialog.click('button', 'Add');
    await dialog.within('alert').waitForText('shop');
    await dialog.fill('textbox', 'Name', 'typed');
    await app.press('Return');
    await app.within('article', 'typed').waitForText('Connected');
    assert.equal(typed.starts[0].env.COLOUR, 'green');
  });

  await t.test('a pasted block is shown before any of it runs', async () => {
    await app.click('button', 'Import');
    await dialog.fill('textbox', 'Settings block', JSON.stringify({ mcpServers: { pasted: pasted.entry, shop: { command: 'other' } } }));
    await dialog.click('button', 'Preview');
    await dialog.waitForText(pasted.entry.args[0]);
    await dialog.waitFor('checkbox', 'shop', { enabled: false });
    assert.deepEqual(pasted.starts, []);
    await dialog.click('button', 'Add 1 server');
    await app.within('article', 'pasted').waitForText('Connected');
  });

  await t.test('a server is switched off, blocked and removed', async () => {
    const card = app.within('article', 'typed');
    await card.click('switch', 'Enable typed');
    await card.waitForText('Off');
    await card.click('button', 'Actions for typed');
    await app.click('menuitem', 'Block');
    await card.waitForText('Blocked');
    await card.click('button', 'Actions for typed');
    await app.click('menuitem', 'Remove');
    await dialog.click('button', 'Remove');
    await app.gone('article', 'typed');
  });

  await t.test('a remembered answer is listed and revoked', async () => {
    await app.click('button', 'Permissions');
    await app.click('button', 'Revoke: The model calls pay');
    await app.waitForText('Nothing is remembered.');
  });

  await t.test('the permissive policy needs a second yes', async () => {
    await app.click('radio', 'Permissive');
    await dialog.click('button', 'Cancel');
    await app.waitFor('radio', 'Default', { checked: true });
    await app.click('radio', 'Strict');
    await app.waitFor('radio', 'Strict', { checked: true });
    await saved(/"policy": "strict"/);
  });

  await t.test('the audit log is searched', async () => {
    await app.click('button', 'Audit log');
    await app.fill('textbox', 'Search the audit log', 'no such thing');
    await app.waitForText('Nothing matches.');
    await app.fill('textbox', 'Search the audit log', 'Ada');
    await app.click('button', /shop pay sent$/);
    await app.waitForText(/"to": "Ada"/);
  });

  await t.test('the theme is chosen, and then follows the desktop again', async () => {
    const { x, y } = await app.windowRect();
    const isDark = () => app.screenshot().pixel(x + 150, y + 400)[0] < 128;
    await app.click('button', 'Appearance');
    await app.click('radio', 'Dark');
    await until('a dark window', isDark);
    await app.click('radio', 'System');
    await until('a light window', () => !isDark());
  });
});
