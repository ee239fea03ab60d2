// The keyboard and the wheel, on their way between the shell and a view.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { call, fixtureServer, launch, scriptedModel, until, viewPage } from '../support/index.js';

const form = viewPage({
  body: `<button>First</button> <input aria-label="Note"> <button>Last</button>
    <div id="list" role="group" aria-label="List" tabindex="-1" style="height: 80px; overflow: auto"><p style="height: 2000px"></p></div>`,
  script: () => view.ready.then(() => view.notify('ui/notifications/size-changed', { height: 200 })),
});

test('input passes between the shell and a view', async (t) => {
  const server = await fixtureServer(t, { tools: { form: { view: form } } });
  const model = await scriptedModel(t, [call('form', {}), `${'A line.\n\n'.repeat(8)}The end.`]);
  const app = await launch(t, { servers: { forms: server }, model, policy: 'permissive', args: ['--prompt', 'Show'] });
  const view = await server.nextView();
  const page = app.view(view);
  await app.waitForText('The end.');
  await app.idle();

  const focusInView = () =>
    view.evaluate(() => document.hasFocus() && (document.activeElement.ariaLabel ?? document.activeElement.textContent));
  const pressTo = async (key, name) => {
    await app.press(key);
    await until(`${name} to have the keyboard`, async () => (await focusInView()) === name);
  };
  const pressOutTo = async (key, role, name) => {
    await app.press(key);
    await app.waitFor(role, name, { focused: true });
    await until('the view to lose the keyboard', async () => (await focusInView()) === false);
  };

  await t.test('a view cannot take the keyboard', async () => {
    const composer = await app.fill('textbox', 'Message', 'my ');
    await view.evaluate(() => [top, window, document.querySelector('input')].forEach((target) => target.focus()));
    await app.type('secret');
    await composer.waitForText('my secret');
    assert.equal(await view.evaluate(() => document.querySelector('input').value), '');
  });

  await t.test('Tab leaves a view at either end, and enters it there again', async () => {
    await page.click('textbox', 'Note');
    await until('the click to move the keyboard', async () => (await focusInView()) === 'Note');
    await pressTo('shift+Tab', 'First');
    await pressOutTo('shift+Tab', 'button', 'View actions');
    await pressTo('Tab', 'First');
    await pressTo('Tab', 'Note');
    await pressTo('Tab', 'Last');
    await pressOutTo('Tab', 'button', 'Copy reply');
    await pressTo('shift+Tab', 'Last');
  });

  await t.test('the shell’s shortcuts work in a view, and other keys stay there', async () => {
    await page.fill('textbox', 'Note', 'first');
    await page.fill('textbox', 'Note', 'second');
    await until('the text', async () => (await view.evaluate(() => document.querySelector('input').value)) === 'second');
    await pressOutTo('ctrl+l', 'textbox', 'Message');
  });

  await t.test('a key that a busy view leaves unused never lands in the shell', async () => {
    await page.click('button', 'Last');
    await view.evaluate(() => {
      const dawdle = () => {
        for (const start = Date.now(); Date.now() - start < 500; );
      };
      addEventListener('keydown', dawdle, { once: true });
    });
    await app.press('x', 'z', 'q', 'ctrl+l');
    const composer = await app.waitFor('textbox', 'Message', { focused: true });
    await until('the view to catch up', async () => (await focusInView()) === false);
    await app.type('!');
    assert.doesNotMatch(await composer.waitForText('!'), /[xzq]/);
  });

  await t.test('the keyboard returns to its place in the view after a dialog', async () => {
    await page.click('textbox', 'Note');
    await until('the click to move the keyboard', async () => (await focusInView()) === 'Note');
    await app.press('ctrl+k');
    await app.waitFor('dialog');
    await pressTo('Escape', 'Note');
  });

  await t.test('zooming leaves the keyboard in the view', async () => {
    const slot = await app.waitFor('group', /^Content of/);
    for (const [key, height] of [['ctrl+plus', 220], ['ctrl+0', 200]]) {
      await app.press(key);
      await until('the zoom', async () => Math.abs((await slot.rect()).height - height) <= 1);
      await until('the view to have the keyboard', async () => (await focusInView()) === 'Note');
    }
  });

  await t.test('a view that scrolls keeps the wheel', async () => {
    const list = await page.waitFor('group', 'List');
    await list.reveal();
    const slot = await app.waitFor('group', /^Content of/);
    const before = await slot.rect();
    await app.wheel(await list.centre(), 2);
    await until('the list to scroll', () => view.evaluate(() => document.getElementById('list').scrollTop));
    assert.deepEqual(await slot.rect(), before);
  });

  await t.test('the shell gets the keyboard when the view goes', async () => {
    await page.click('button', 'First');
    await app.press('ctrl+n');
    await app.gone('group', /^Content of/);
    const composer = await app.waitFor('textbox', 'Message', { focused: true });
    await app.type('hello');
    await composer.waitForText('hello');
  });
});
