import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { call, fixtureServer, launch, scriptedModel, until } from '../support/index.js';
import { actOn, card, newChat, openServers, status } from './connecting/steps.js';

const ACCEPT = 'Allow this change';

test('edits of the settings file', async (t) => {
  const [steady, changing, added] = await Promise.all(
    ['stay', 'change', 'add'].map((tool) => fixtureServer(t, { tools: { [tool]: {} } })),
  );
  const [model, elsewhere] = [await scriptedModel(t), await scriptedModel(t)];
  const servers = { steady, changing };
  const app = await launch(t, { servers, model });
  const edit = (changes) => app.writeSettings({ servers: Object.assign(servers, changes) });
  await openServers(app);
  await status(app, 'steady', 'Connected');
  await status(app, 'changing', 'Connected');

  await t.test('apply at once, and restart only the server that changed', async () => {
    edit({ changing: { ...changing.entry, views: false }, steady: { ...steady.entry, tiemout: 5 } });
    await until('a second start', () => changing.starts.length === 2);
    await app.waitForText('did you mean "timeout"?');
    assert.equal(steady.starts.length, 1);
    assert.equal(await app.find('button', ACCEPT), undefined);
  });

  await t.test('a changed variable, envFile or root waits for a click, and its values stay hidden', async () => {
    const envFile = join(app.home, '.env');
    writeFileSync(envFile, 'COLOUR=vermilion');
    edit({ changing: { ...changing.entry, envFile } });
    assert.doesNotMatch(await app.waitForText(/Variables: .*COLOUR/), /vermilion/);
    assert.equal(changing.starts.length, 2);
    await app.answer(ACCEPT);
    await status(app, 'changing', 'Connected');
    assert.equal(changing.starts[2].env.COLOUR, 'vermilion');

    writeFileSync(envFile, 'COLOUR=teal');
    await actOn(app, 'changing', 'Restart');
    await app.answer(ACCEPT);
    await until('the new value', () => changing.starts.at(-1).env.COLOUR === 'teal');

    edit({ changing: { ...servers.changing, roots: ['/srv'] } });
    await app.waitForText('Root: /srv');
    await app.answer(ACCEPT);
  });

  await t.test('a broken file gives its line and column, changes nothing and is not written over', async () => {
    const broken = '{\n  "mcpServers": {\n    "steady": oops\n';
    app.writeSettings({ settings: broken });
    await app.waitForText(`${app.settingsFile}:3:15:`);
    await app.click('switch', 'Enable steady');
    await until('the refusal', async () => (await app.text()).split('settings.json:3:15:').length > 2);
    assert.equal(readFileSync(app.settingsFile, 'utf8'), broken);
    await status(app, 'steady', 'Connected');

    app.writeSettings({ settings: undefined });
    await app.textGone('The last good ones stay in force');
    assert.equal(steady.starts.length, 1);
  });

  await t.test('a new command, provider address or looser policy waits, also after a restart', async () => {
    app.writeSettings({ servers: Object.assign(servers, { added }), model: elsewhere, policy: 'permissive' });
    const allWait = () => until('three held edits', async () => (await app.findAll('button', ACCEPT)).length === 3);
    await allWait();
    await app.restart();
    await allWait();
    await app.fill('textbox', 'Message', 'Hello');
    await app.press('Return');
    await app.waitForText('has a new address, which waits');
    await openServers(app);
    await status(app, 'added', 'Waiting for you');
    await status(app, 'steady', 'Connected');
    assert.deepEqual([added.starts, elsewhere.requests], [[], []]);
  });

  await t.test('one click allows one edit', async () => {
    await app.answer(ACCEPT);
    await status(app, 'added', 'Connected');
    await app.answer(ACCEPT);
    await newChat(app);
    elsewhere.script(call('add'), 'Asked first.', call('add'), 'Not asked.');
    await app.send('Add');
    await app.answer('Allow once');
    await app.waitForText('Asked first.');
    await app.answer(ACCEPT);
    await app.send('Add again');
    await app.waitForText('Not asked.');
    assert.equal(added.calls().length, 2);
  });

  await t.test('a stricter policy needs no click', async () => {
    app.writeSettings({ policy: 'strict' });
    await openServers(app);
    await app.click('button', 'Permissions');
    await app.waitFor('radio', 'Strict', { checked: true });
    assert.equal(await app.find('button', ACCEPT), undefined);
  });

  await t.test('a command that came with a syntax error still waits once that is mended', async () => {
    app.writeSettings({ settings: '{ oops' });
    await app.waitForText('settings.json:1:');
    await app.quit();
    servers.late = added.entry;
    app.writeSettings({ settings: undefined });
    const { stdout } = await app.cli(['check']);
    assert.match(stdout, /late: disabled\n.*waits for your approval/);
    assert.match(stdout, /steady: ok/);
  });

  await t.test('what is added while the app is shut needs no click', async () => {
    edit({ later: added.entry });
    await app.start();
    await openServers(app);
    await status(app, 'later', 'Connected');
    await card(app, 'late').waitForText('Waiting for you');
  });
});
