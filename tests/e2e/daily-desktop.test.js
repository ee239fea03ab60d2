import assert from 'node:assert/strict';
import { test } from 'node:test';
import { PNG } from 'pngjs';
import { call, fixtureServer, hold, launch, scriptedModel, until, viewPage, workspace } from '../support/index.js';
import {
  buildFileSource,
  choosePath,
  FILE_SOURCE,
  isInFront,
  pdf,
  png,
  saveFile,
  serveNotifications,
  xdotool,
} from './daily/desktop.js';

/** Begins a composition with GTK's own input method, by which 4e2d is 中. */
const compose = (app) => app.press('ctrl+shift+u', ...'4e2d');

function sizesOfImagesIn({ body }) {
  const parts = body.messages.at(-1).content.filter(({ type }) => type === 'image_url');
  const images = parts.map(({ image_url: { url } }) => url.match(/^data:image\/png;base64,(.*)/)[1]);
  return images.map((base64) => PNG.sync.read(Buffer.from(base64, 'base64'))).map(({ width, height }) => [width, height]);
}

test('Vitrine on the desktop', async (t) => {
  const form = viewPage({
    body: '<input aria-label="Note">',
    script: () => addEventListener('compositionstart', () => (window.composing = true)),
  });
  const shop = await fixtureServer(t, { tools: { buy: {}, form: { view: form } } });
  const model = await scriptedModel(t);
  const app = await launch(t, { servers: { shop }, model });
  const openFileSource = await buildFileSource(app);
  const composer = app.within('textbox', 'Message');

  async function sendDraft(text) {
    const index = model.requests.length;
    await app.send(text);
    await app.idle();
    return model.request(index);
  }

  await t.test('Enter ends a composition, and only the next one sends', async () => {
    await app.fill('textbox', 'Message', 'Say ');
    await compose(app);
    await composer.waitForText('u4e2d');
    await app.press('Return');
    await composer.waitForText('Say 中');
    await app.type(' now');
    await app.press('Return');
    assert.equal((await model.request(0)).body.messages.at(-1).content, 'Say 中 now');
    await app.waitFor('button', 'Regenerate');
  });

  await t.test('a picked image that is too large is scaled down, whatever its name says', async () => {
    await app.click('button', 'Attach files');
    await choosePath(app, saveFile(app, 'wide.jpg', png(8000, 200)));
    await app.waitFor('button', 'Remove wide.jpg');
    assert.deepEqual(sizesOfImagesIn(await sendDraft('Look')), [[2000, 50]]);
    await app.waitFor('img', 'wide.jpg');
  });

  await t.test('a copied picture is pasted', async (t) => {
    await openFileSource(t, 'image', saveFile(app, 'copied.png', png(30, 20)));
    await app.fill('textbox', 'Message', 'x');
    await app.press('ctrl+v');
    await app.waitFor('button', 'Remove image.png');
    assert.deepEqual(sizesOfImagesIn(await sendDraft('And this')), [[30, 20]]);
  });

  await t.test('copied files are pasted, and those that cannot be used are named', async (t) => {
    const files = { '笔记 1.txt': '\uFEFFpears\r\n梨', 'bill.pdf': pdf('Total 42'), 'scan.pdf': pdf(''), 'a.zip': 'PK\0\0' };
    const paths = Object.entries(files).map((file) => saveFile(app, ...file));
    await openFileSource(t, 'files', ...paths, app.home);
    await app.fill('textbox', 'Message', 'x');
    await app.press('ctrl+v');
    await app.waitForText('a.zip cannot be attached: it is not an image, a PDF or text in UTF-8.');
    await app.waitForText('scan.pdf cannot be attached: it has no text');
    await app.waitForText('it is a folder');
    assert.equal(await composer.text(), 'x');
    const { text } = await sendDraft('Read them');
    assert.match(text, /笔记 1\.txt[^]*pears\r\n梨[^]*bill\.pdf[^]*Total 42/);
    assert.doesNotMatch(text, /\uFEFF|%PDF/);
  });

  await t.test('a file is dropped, and can be taken out again', async (t) => {
    await openFileSource(t, 'files', saveFile(app, 'dropped.md', 'quince'));
    const { x, y } = await (await app.find('region', 'Transcript')).centre();
    await xdotool(app, 'mousemove', FILE_SOURCE.x, FILE_SOURCE.y, 'mousedown', 1, 'mousemove_relative', 20, 20);
    let moves = 0;
    await until('the window to offer itself', async () => {
      await app.moveTo({ x: x + (moves++ % 20), y });
      return (await app.text()).includes('Drop to attach');
    });
    await xdotool(app, 'mouseup', 1);
    await app.click('button', 'Remove dropped.md');
    await app.textGone('Drop to attach');
    assert.doesNotMatch((await sendDraft('Nothing more')).text, /quince/);
  });

  await t.test('a confirmation notifies only in the background, and without the server’s words', async (t) => {
    const notifications = await serveNotifications(t, app);
    const pause = hold();
    model.script(call('buy', { item: 'pear' }), [pause, call('buy', { item: 'plum' })]);
    await app.send('Buy two');
    await app.answer('Allow once');
    await openFileSource(t, 'files', app.home);
    pause.release();
    const [method, name, , , title, text] = await until('a notification', () => notifications.calls[0]);
    assert.deepEqual([method, name, title, text], ['Notify', 'Vitrine', 'Vitrine', 'A confirmation is waiting for you.']);
    await until('a click on it to bring the window forward', () => (notifications.click(1), isInFront(app)));
    await until('it to be taken back', () => notifications.calls.length > 1);
    assert.deepEqual(notifications.calls.slice(1), [['CloseNotification', 1]]);
    await app.answer('Deny');
    await app.idle();
  });

  await t.test('a second launch brings the first forward, and hands it its prompt', async (t) => {
    await app.press('ctrl+n');
    await app.fill('textbox', 'Message', 'Half a thought');
    await openFileSource(t, 'files', app.home);
    model.script('Come in.');
    assert.equal((await app.cli(['--prompt', 'Knock knock'])).code, 0);
    await app.waitForText('Come in.');
    await until('the window to come forward', () => isInFront(app));
  });

  await t.test('or its tool, whose view sees compositions too', async () => {
    assert.equal((await app.cli(['--open', 'shop/form'])).code, 0);
    const view = await shop.nextView();
    await app.view(view).fill('textbox', 'Note', 'a');
    await compose(app);
    await until('the composition to begin', () => view.evaluate(() => window.composing));
    await app.press('Return');
    await until('it to end', () => view.evaluate(() => document.querySelector('input').value === 'a中'));
  });

  await t.test('but not under other settings', async (t) => {
    const other = workspace(t, { model });
    const { code, stderr } = await app.cli(['--config', other.settingsFile, '--prompt', 'Wrong door']);
    assert.equal(code, 2);
    assert.match(stderr, /already open.*another settings file/);
  });

  await t.test('the window’s size and a draft outlast a restart', async () => {
    await app.press('ctrl+n');
    await app.click('button', 'Attach files');
    await choosePath(app, saveFile(app, 'kept.txt', 'Eleven medlars'));
    await app.waitFor('button', /^Remove.*kept\.txt/);
    await app.resize(900, 640);
    await app.press('ctrl+q');
    await until('the app to quit', () => app.processTree().length === 0);
    await app.start();
    const { rect } = await app.surface();
    assert.deepEqual([rect.width, rect.height], [900, 640]);
    await app.press('ctrl+n');
    await composer.waitForText('Half a thought');
    await app.waitFor('button', /^Remove.*kept\.txt/);
    assert.match((await sendDraft('Count them')).text, /Eleven medlars/);
  });
});
