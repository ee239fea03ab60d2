import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { call, fixtureServer, launch, scriptedModel, until, viewPage } from '../support/index.js';
import { start } from '../support/processes.js';
import { serverWithSignIn } from './connecting/sign-in.js';
import { actOn, card, enter, newChat, openServers, runTool, status } from './connecting/steps.js';

const commandLine = ({ entry }) => [entry.command, ...entry.args].join(' ');
const fileOf = (app) => readFileSync(app.settingsFile, 'utf8');

async function addServer(app, name, target, secret) {
  await app.click('button', 'Add a server');
  const form = app.within('dialog');
  await enter(form, 'Name', name);
  await enter(form, 'Command or URL', target);
  if (secret) {
    await form.click('button', 'Add a variable');
    await enter(form, 'Key', 'PHRASE');
    await enter(form, 'Value', secret);
  }
  await form.click('button', 'Add');
  return form;
}

async function preview(app, text) {
  await app.click('button', 'Import');
  const form = app.within('dialog');
  await enter(form, 'Settings block', text);
  await form.click('button', 'Preview');
  return form;
}

async function remove(app, name) {
  await actOn(app, name, 'Remove');
  await app.within('dialog').click('button', 'Remove');
  await app.gone('dialog');
  await app.waitFor('button', 'Add a server');
  await app.gone('article', name);
}

test('the settings page, with no keychain', async (t) => {
  const shop = await fixtureServer(t, { tools: { show: { view: viewPage({}) }, erase: {} } });
  const other = await fixtureServer(t);
  const model = await scriptedModel(t);
  const settings = `{
  // My model
  "providers": { "scripted": ${JSON.stringify(model.entry)} },
  "model": "scripted/${model.name}", /* the usual */
  "anotherHosts": true,
}`;
  const app = await launch(t, { settings, env: { MY_PHRASE: 'open sesame' } });
  await openServers(app);

  await t.test('says that a secret cannot be kept, and takes a variable instead', async () => {
    const form = await addServer(app, 'shop', commandLine(shop), 'open sesame');
    await form.waitForText(/no keychain is available.*\$\{env:NAME\}/s);
    assert.equal(fileOf(app), settings);
    await enter(form, 'Value', '${env:MY_PHRASE}');
    await form.click('button', 'Add');
    await status(app, 'shop', 'Connected');
    assert.equal(shop.starts[0].env.PHRASE, 'open sesame');
    assert.equal(shop.starts[0].env.MY_PHRASE, undefined);
  });

  await t.test('disables, enables and restarts a server', async () => {
    await app.click('switch', 'Enable shop');
    await status(app, 'shop', 'Off');
    await until('its process to end', () => !app.processes().some(({ pid }) => pid === shop.starts[0].pid));
    await app.click('switch', 'Enable shop');
    await status(app, 'shop', 'Connected');
    await actOn(app, 'shop', 'Restart');
    await until('a third start', () => shop.starts.length === 3);
    await status(app, 'shop', 'Connected');
  });

  await t.test('switches a tool off', async () => {
    await app.click('button', 'Details of shop');
    await app.click('switch', 'erase');
    await until('the file to say so', () => fileOf(app).includes('"erase"'));
    await newChat(app);
    model.script(call('show'));
    await app.send('Show it');
    assert.deepEqual((await model.request(0)).tools, ['show']);
  });

  await t.test('removes a server with its grants and storage', async () => {
    await app.answer('Allow always');
    const view = await shop.nextView();
    await view.evaluate(() => localStorage.setItem('basket', 'pear'));
    await app.idle();
    model.script(call('show'));
    await app.send('Show it once more');
    const basket = async () => (await shop.nextView()).evaluate(() => localStorage.getItem('basket'));
    assert.equal(await basket(), 'pear');
    await openServers(app);
    await remove(app, 'shop');
    assert.doesNotMatch(fileOf(app), /shop/);

    await addServer(app, 'shop', commandLine(shop));
    await status(app, 'shop', 'Connected');
    await newChat(app);
    model.script(call('show'));
    await app.send('Show it again');
    await app.answer('Allow once');
    assert.equal(await basket(), null);
  });

  await t.test("imports another host's servers, after showing their commands", async () => {
    mkdirSync(join(app.home, '.cursor'));
    const mcpServers = { shop: other.entry, other: other.entry, unwanted: { command: 'true' } };
    writeFileSync(join(app.home, '.cursor/mcp.json'), JSON.stringify({ mcpServers }));
    await openServers(app);
    const form = await preview(app, '~/.cursor/mcp.json');
    await form.waitForText('You already have a server of this name.');
    await form.click('button', 'Back');
    await form.click('button', /^Cursor/);
    await form.waitForText(other.entry.command);
    await form.click('checkbox', 'unwanted');
    assert.deepEqual(other.starts, []);
    await form.click('button', 'Add 1 server');
    await status(app, 'other', 'Connected');
    assert.doesNotMatch(fileOf(app), /unwanted/);
  });

  await t.test('has kept the comments, the order and the keys of other hosts', () => {
    assert.ok(fileOf(app).startsWith(settings.slice(0, -2)), fileOf(app));
  });
});

test('the settings page, with a keychain', async (t) => {
  const server = await fixtureServer(t);
  const locked = await serverWithSignIn(t);
  const app = await launch(t, { servers: { locked }, start: false });
  const keyring = start('gnome-keyring-daemon', ['--foreground', '--unlock', '--components=secrets'], { env: app.env });
  keyring.stdin.end('test');
  await until('the keychain to be on the bus', async () => {
    const question = ['--session', '--print-reply', '--dest=org.freedesktop.secrets', '/'];
    return (await start('dbus-send', [...question, 'org.freedesktop.DBus.Peer.Ping'], { env: app.env }).exited) === 0;
  });
  await app.start();
  await openServers(app);

  async function signIn() {
    const before = app.opened().length;
    await card(app, 'locked').click('button', 'Sign in');
    const page = await until('the browser to open', () => app.opened()[before]);
    assert.ok(page.startsWith(`${locked.origin}/authorize?`));
    assert.equal((await fetch(page)).status, 200);
    await status(app, 'locked', 'Connected');
  }

  await t.test('typed and pasted secrets reach their server, and not the file, the page or the log', async () => {
    await addServer(app, 'typed', commandLine(server), 'first-hush');
    await status(app, 'typed', 'Connected');
    const block = JSON.stringify({ mcpServers: { pasted: { ...server.entry, env: { API_KEY: 'second-hush' } } } });
    await (await preview(app, block)).click('button', 'Add 1 server');
    await status(app, 'pasted', 'Connected');
    assert.deepEqual([server.starts[0].env.PHRASE, server.starts[1].env.API_KEY], ['first-hush', 'second-hush']);

    server.writeStderr('My key is second-hush\n');
    server.die();
    await until('a restart', () => server.starts.length === 3);
    await app.click('button', 'Details of pasted');
    await app.click('button', 'Log');
    const page = await app.waitForText('My key is');
    const { stdout: audit } = await app.cli(['audit']);
    for (const text of [fileOf(app), page, audit, app.stderr]) assert.doesNotMatch(text, /hush/);
  });

  await t.test('a sign-in opens the browser when asked to, and outlasts a restart', async () => {
    await status(app, 'locked', 'Needs sign-in');
    assert.deepEqual(app.opened(), []);
    await signIn();
    await app.restart();
    await (await runTool(app, 'locked', 'whoami')).waitForText('You are signed in.');
    assert.equal(locked.tokens.length, 1);
  });

  await t.test('signing out, or removing the server, forgets its tokens', async () => {
    await openServers(app);
    await actOn(app, 'locked', 'Sign out');
    await status(app, 'locked', 'Needs sign-in');
    await signIn();
    await remove(app, 'locked');
    await addServer(app, 'locked', locked.entry.url);
    await status(app, 'locked', 'Needs sign-in');
  });
});
