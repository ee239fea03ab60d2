import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { test } from 'node:test';
import { call, fixtureServer, hold, launch, scriptedModel, until, viewPage } from '../support/index.js';
import { kill, webProcesses } from '../support/web-processes.js';

const GREEN = [0, 160, 0];

test('the window outlasts a damaged store and the death of its own page', async (t) => {
  const view = viewPage({ body: '<button onclick="this.textContent = `Pressed`">Press</button><p style="height: 40px; background: rgb(0 160 0)">' });
  const server = await fixtureServer(t, { tools: { show: { view }, pay: {} } });
  const model = await scriptedModel(t);
  const app = await launch(t, { servers: { shop: server }, model, start: false });
  const file = join(app.dataDir, 'vitrine.db');
  mkdirSync(app.dataDir, { recursive: true });

  async function crash() {
    const shell = await until('a shell', () => webProcesses(app).shell);
    kill(shell);
    await until('it to end', () => webProcesses(app).shell?.pid !== shell.pid);
  }

  await t.test('a store of a later release is refused in a message box, untouched', async () => {
    {
      using store = new DatabaseSync(file);
      store.exec('PRAGMA application_id = 0x56697472; PRAGMA user_version = 99');
    }
    const before = readFileSync(file);
    app.env.XDG_CURRENT_DESKTOP = 'Test';
    app.spawn();
    await app.waitForAlert(/vitrine\.db: the data was written by a newer Vitrine/);
    await app.press('Escape');
    assert.equal(await app.exited(), 2);
    delete app.env.XDG_CURRENT_DESKTOP;
    assert.deepEqual(readFileSync(file), before);
  });

  await t.test('a damaged store is kept aside, and named until the user has seen it', async () => {
    writeFileSync(file, 'Not a store.');
    await app.start();
    const folder = join(app.dataDir, readdirSync(app.dataDir).find((name) => name.startsWith('damaged-')));
    await app.waitForText(`No chat could be carried over. The damaged files are kept in ${folder}`);
    assert.equal(readFileSync(join(folder, 'vitrine.db'), 'utf8'), 'Not a store.');
    if (process.env.SHOT) app.screenshot().save('/tmp/team/faults/damage.png');
    await app.within('alert').click('button', 'Dismiss');
    await app.textGone('damaged');
  });

  await t.test('the chat, its turn, its question, its draft and its live view come back', async () => {
    const pause = hold();
    model.script(call('show'), call('pay'), ['Half', pause, ' and whole.']);
    await app.send('Show and pay');
    await app.answer('Allow once');
    const live = await server.nextView();
    await app.view(live).click('button', 'Press');
    await app.waitFor('button', /^Allow once/);
    await app.fill('textbox', 'Message', 'Unsent words');
    await until('the draft to be saved', () => readFileSync(`${file}-wal`).includes('Unsent words'));

    await crash();
    const composer = await app.waitFor('textbox', 'Message');
    await until('the draft', async () => (await composer.text()) === 'Unsent words');
    await until('the view to show', () => app.screenshot().boundsOf(GREEN));
    await app.answer('Allow once');
    await app.waitForText('Half');

    await crash();
    await app.waitForText('Half');
    await app.waitFor('button', 'Stop');
    pause.release();
    await app.waitForText('Half and whole.');
    await app.type('Typed');
    await app.waitForText('Typed');
    await app.view(live).waitFor('button', 'Pressed');
    assert.deepEqual([server.views.length, server.calls().map(({ name }) => name)], [1, ['show', 'pay']]);
  });

  await t.test('a page that keeps crashing leaves its chat, and then waits for the user', async () => {
    // On a slow machine, the earlier crashes no longer count.
    while (!/3 in a row/.test(app.stderr)) {
      const logged = app.stderr;
      await crash();
      await until('the crash to be logged', () => app.stderr.split('in a row').length > logged.split('in a row').length);
    }
    await app.waitForText('the last chat was left closed');
    assert.deepEqual(await app.findAll('article', 'You'), []);

    await crash();
    await app.native.waitForText('The window keeps crashing');
    if (process.env.SHOT) app.screenshot().save('/tmp/team/faults/loop.png');
    assert.equal(webProcesses(app).shell, undefined);
    await app.native.click('button', 'Try again');
    await app.waitFor('textbox', 'Message');

    await crash();
    await app.native.click('button', 'Quit');
    assert.equal(await app.exited(), 0);
  });
});
