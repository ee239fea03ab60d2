import assert from 'node:assert/strict';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { test } from 'node:test';
import { call, fixtureServer, hold, launch, listen, scriptedModel, until, viewPage } from '../support/index.js';
import { chooseInFrame, confirm, countViewProcesses, frameOf, loadAfter, loadsOf } from '../support/view-frames.js';

const HEIGHT = 400;
const GREEN = [0, 160, 80];
/** Four that are awake, two on their way to sleep, and two that the system has yet to end. */
const HANDFUL = 8;

/** As real views do, it first asks for the height of its empty state. */
const page = (body, script = '') =>
  viewPage({
    body,
    script: `
      const resize = (height) => view.notify('ui/notifications/size-changed', { height });
      view.ready.then(() => resize(40));
      view.on('ui/notifications/tool-input', ({ arguments: { number } }) => {
        document.body.append('Number ' + number);
        view.request('resources/read', { uri: 'data://rows' }).then(() => resize(${HEIGHT}));
      });
      ${script}`,
  });

const FIELDS = '<input aria-label="Title"> <textarea aria-label="Text"></textarea>';
const saving = (selector) => `
  const fields = [...document.querySelectorAll('${selector}')];
  view.ready.then(({ hostContext }) => hostContext.viewState?.values.forEach((value, at) => (fields[at].value = value)));
  addEventListener('input', () => view.request('ui/set-view-state', { state: { values: fields.map((it) => it.value) } }));`;

const valuesIn = (view) => view.evaluate(() => [...document.querySelectorAll('input, textarea')].map((it) => it.value));
const teardownOf = (view) => view.waitForMessage('ui/resource-teardown');

/** The app's own TCP sockets, listening or connected. */
function socketsOf(pid) {
  const target = (fd) => {
    try {
      return readlinkSync(`/proc/${pid}/fd/${fd}`);
    } catch {
      return 'closed meanwhile';
    }
  };
  const open = new Set(readdirSync(`/proc/${pid}/fd`).map(target));
  const rows = readFileSync(`/proc/${pid}/net/tcp`, 'utf8').split('\n');
  return rows.filter((row) => open.has(`socket:[${row.trim().split(/\s+/)[9]}]`));
}

test('views sleep and wake', async (t) => {
  const feed = await listen(t);
  const socketOrigin = feed.origin.replace('http', 'ws');
  const never = hold();
  let painting = Promise.resolve();
  const scripts = await listen(t, 'http', {
    respond: (_, response) => painting.then(() => response.end(`document.body.style.background = 'rgb(${GREEN})'`)),
  });
  const server = await fixtureServer(t, {
    capabilities: { tools: {}, resources: { subscribe: true } },
    tools: {
      draft: { view: page(FIELDS) },
      partial: { view: page(FIELDS, saving('input')) },
      saver: { view: page(FIELDS, saving('input, textarea')) },
      watcher: {
        view: {
          html: page(`<script src="${scripts.origin}/paint.js"></script>`),
          ui: { csp: { resourceDomains: [scripts.origin] } },
        },
      },
      player: { view: page('') },
      card: { view: page('') },
      ticker: { view: { html: page(''), ui: { csp: { connectDomains: [socketOrigin] } } } },
      search: { annotations: { readOnlyHint: true }, handler: () => never.wait() },
    },
    resources: { 'data://rows': 'rows', 'data://slow': () => never.wait(), 'data://news': 'news' },
  });
  const model = await scriptedModel(t);
  const app = await launch(t, { servers: { desk: server }, model, policy: 'permissive' });

  async function open(tool, prompt = `Open ${tool}`) {
    model.script(call(tool, { number: 0 }), 'There.');
    const view = await loadAfter(server, tool, () => app.send(prompt));
    await app.idle();
    return view;
  }
  async function typeInto(view, title, text) {
    await app.view(view).fill('textbox', 'Text', text);
    await app.view(view).fill('textbox', 'Title', title);
    await until('the text to be typed', async () => (await valuesIn(view))[0] === title);
  }
  async function scroll(notches) {
    const { x, y, height } = await (await app.waitFor('region', 'Transcript')).rect();
    await app.wheel({ x: x + 8, y: y + height / 2 }, notches);
  }
  const scrollUntil = (notches, what, probe) =>
    until(what, async () => (await probe()) || void (await scroll(notches)));
  const cards = (count) => Array.from({ length: count }, (_, index) => call('card', { number: index + 1 }));

  /** Leaves a read, a read-only call and a subscription pending, and gives a wait for the end of all three. */
  async function leavePending(view) {
    const from = server.received.length;
    const arrival = (method, isIt) =>
      until(`the server to get ${method}`, () =>
        server.received.slice(from).find((it) => it.method === method && isIt(it.params)),
      );
    await view.request('resources/subscribe', { uri: 'data://news' });
    await view.evaluate(() => {
      view.exchange('resources/read', { uri: 'data://slow' });
      view.exchange('tools/call', { name: 'search' });
    });
    const pending = [
      await arrival('resources/read', ({ uri }) => uri === 'data://slow'),
      await arrival('tools/call', ({ name }) => name === 'search'),
    ];
    return async () => {
      for (const { id } of pending) await arrival('notifications/cancelled', ({ requestId }) => requestId === id);
      await arrival('resources/unsubscribe', ({ uri }) => uri === 'data://news');
    };
  }

  let draft, partial, saver;

  await t.test('what is typed while the turn finishes, and through each change of mode, stays', async () => {
    const finishing = hold();
    model.script(call('draft', { number: 0 }), ['Nearly', finishing, ' done.']);
    draft = await loadAfter(server, 'draft', () => app.send('Forms'));
    await typeInto(draft, 'Lunch', 'Pears');
    finishing.release();
    await app.waitForText('Nearly done.');

    for (const move of [
      'Picture in picture',
      'Full screen',
      'Return to the chat',
      'Pin beside the chat',
      'Return to the chat',
    ]) {
      await frameOf(app, 'draft').click('button', move);
      await frameOf(app, 'draft').gone('button', move);
    }
    await frameOf(app, 'draft').click('button', 'Collapse view');
    await frameOf(app, 'draft').click('button', 'Expand view');
    assert.deepEqual(await valuesIn(draft), ['Lunch', 'Pears']);
    assert.equal(loadsOf(server, 'draft').length, 1);
  });

  await t.test('untouched views sleep first, and sleep cancels what they had pending', async () => {
    await typeInto((partial = await open('partial')), 'Dinner', 'Plums');
    await typeInto((saver = await open('saver')), 'Supper', 'Figs, "ripe"');
    const watcher = await open('watcher');
    const allEnded = await leavePending(watcher);

    await app.click('button', 'New chat');
    await open('card', 'Cards');
    assert.match((await teardownOf(watcher)).params.reason, /sleep/);
    await allEnded();
    await saver.sync();
    assert.deepEqual(saver.messages('ui/resource-teardown'), []);
  });

  await t.test('a view sleeps behind its picture once it has saved what was typed, and wakes with that', async () => {
    model.script(cards(2), 'More.');
    await app.send('More cards');
    await teardownOf(saver);
    await app.idle();

    const script = hold();
    painting = script.wait();
    await app.click('button', 'Forms');
    const picture = await frameOf(app, 'watcher').waitFor('img');
    await until('the waking view to ask for its script', () => scripts.requests.length === 2);
    await until(
      'its picture to show meanwhile',
      async () => app.screenshot(await picture.rect()).boundsOf(GREEN, 2)?.height > 100,
    );
    await loadAfter(server, 'watcher', () => script.release());

    const woken = await scrollUntil(-2, 'the view to wake', () => loadsOf(server, 'saver')[1]);
    assert.deepEqual(await valuesIn(woken), ['Supper', 'Figs, "ripe"']);
    assert.equal(server.calls('saver').length, 1);
  });

  await t.test('a view with unsaved input outlasts scrolling and other chats, and closes only on a yes', async () => {
    await scrollUntil(-5, 'the first view to show', () => frameOf(app, 'draft').find('group'));
    assert.deepEqual(await valuesIn(draft), ['Lunch', 'Pears']);
    assert.deepEqual(await valuesIn(partial), ['Dinner', 'Plums']);

    const allEnded = await leavePending(draft);
    await chooseInFrame(app, 'draft', 'Close view');
    await app.waitForText('may hold something you entered');
    await confirm(app, 'Close view');
    assert.match((await teardownOf(draft)).params.reason, /closed/);
    await allEnded();
    await frameOf(app, 'draft').waitForText('This view is closed.');
  });

  await t.test('a floating view of another chat sleeps last, and comes back where it was', async () => {
    await app.click('button', 'New chat');
    const player = await open('player', 'Player');
    await frameOf(app, 'player').click('button', 'Picture in picture');
    await app.waitForText('player is in picture in picture.');
    await app.click('button', 'New chat');
    for (const title of ['One', 'Two']) await typeInto(await open('draft', title), title, 'Kept');
    await player.sync();
    assert.deepEqual(player.messages('ui/resource-teardown'), []);
    await open('card');
    await teardownOf(player);

    const woken = await loadAfter(server, 'player', () => app.click('button', 'Player'));
    assert.equal(woken.host.hostContext.displayMode, 'pip');
    await app.waitForText('player is in picture in picture.');
  });

  await t.test('a chat with 200 views opens with the heights reserved and a handful of processes', async () => {
    await app.click('button', 'New chat');
    model.script(cards(200), 'That is all of them.');
    await app.send('Deck');
    await app.waitForText('That is all of them.');
    await app.views.waitForText('Number 200');
    await app.click('button', 'New chat');
    await open('ticker', 'Ticker');
    await app.restart();

    const rows = hold();
    server.resources['data://rows'] = () => rows.wait().then(() => 'rows');
    const [loadsBefore, callsBefore] = [server.views.length, server.calls().length];
    let most = 0;
    const counting = setInterval(() => (most = Math.max(most, countViewProcesses(app))), 100);
    t.after(() => clearInterval(counting));

    await app.click('button', 'Deck');
    await app.waitForText('That is all of them.');
    const heights = async () => {
      const slots = await app.findAll('group', 'Content of card');
      return new Set(await Promise.all(slots.map(async (slot) => (await slot.rect()).height)));
    };
    assert.deepEqual(await heights(), new Set([HEIGHT]));
    await app.views.waitForText('Number 200');
    await until('the revived views to have asked for less height', () => server.views.length > loadsBefore);
    await server.views.at(-1).sync();
    assert.deepEqual(await heights(), new Set([HEIGHT]));
    rows.release();
    assert.ok(server.views.length - loadsBefore <= 4, 'only the views on screen were loaded');

    // Most of these have never run, and their server is now gone.
    app.writeSettings({ servers: {} });
    await app.waitForText('Disconnected from desk');
    await scrollUntil(-5, 'an earlier view to wake', async () => /Number 1[0-8]\d/.test(await app.views.text()));
    app.writeSettings({ servers: { desk: server } });
    clearInterval(counting);
    assert.ok(most >= 1 && most <= HANDFUL, `${most} processes at once`);
    assert.deepEqual(server.calls().slice(callsBefore), []);
  });

  await t.test('no process or socket is left once the views have closed', async () => {
    await app.click('button', 'Ticker');
    await frameOf(app, 'ticker').waitFor('group');
    await frameOf(app, 'ticker').textGone('Disconnected');
    const ticker = await loadAfter(server, 'ticker', () => chooseInFrame(app, 'ticker', 'Reload'));
    await ticker.evaluate(
      (url) => new Promise((resolve) => (new WebSocket(url).onopen = () => resolve())),
      socketOrigin,
    );
    assert.ok(socketsOf(app.pid).length >= 3, 'the guard listens, and holds both halves of the connection');
    await chooseInFrame(app, 'ticker', 'Close view');
    await app.click('button', /^Actions for Deck/);
    await app.click('menuitem', 'Delete');

    await until('the web processes to end', () => countViewProcesses(app) === 0);
    await until('the sockets to close', () => socketsOf(app.pid).length === 0);
  });
});
