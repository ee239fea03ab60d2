// The same work at a usual size, and at ten times that.
import { setTimeout as sleep } from 'node:timers/promises';
import { call, launch, scriptedModel, until } from '../support/index.js';
import { timeCommand } from './commands.js';
import { TRIES } from './figures.js';
import { atRest, launchTimer, leave, timeKeys } from './screen.js';
import { longestPauseInScroll } from './scrolling.js';
import { COMMON_WORD, seed } from './seed.js';
import { probe, withTools } from './servers.js';

export const SIZES = { Usual: 1, 'Ten times': 10 };
const USUAL = { servers: 5, messages: 10_000, auditRows: 20_000, resultBytes: 1_000_000 };
const TOOLS_PER_SERVER = 20;
const LINEAR = 10;
/** Launches of the same size differ by about a tenth. */
const CONSTANT = 1.1;

async function setUp(lifetime, size, factor) {
  const names = Array.from({ length: factor * USUAL.servers }, (_, index) => `server${index}`);
  const servers = Object.fromEntries(names.map((name) => [name, withTools(name, TOOLS_PER_SERVER)]));
  const model = await scriptedModel(lifetime);
  const app = await launch(lifetime, { servers, model });
  await leave(app);
  seed(app.dataDir, { messages: factor * USUAL.messages, auditRows: factor * USUAL.auditRows });
  return { size, app, model, timeLaunch: await launchTimer(app) };
}

async function timeChats({ app, model }) {
  await app.start();
  await sleep(1000);
  await atRest(app);
  const { x, y, width, height } = await app.windowRect();
  const lastRows = { x: x + width / 2, y: y + height - 260, width: 120, height: 80 };
  const firstHit = { x: x + width / 2 - 240, y: y + 180, width: 200, height: 40 };

  const open = await timeKeys(app, lastRows, { keys: 'ctrl+Next', undo: 'ctrl+n', tries: TRIES });
  await app.press('ctrl+shift+f');
  await atRest(app);
  await app.type(`${COMMON_WORD}x`);
  const search = await timeKeys(app, firstHit, { keys: 'BackSpace', undo: 'x', tries: TRIES });
  await app.press('Escape', 'ctrl+Next');
  await atRest(app);
  const pause = await longestPauseInScroll(app, lastRows);

  const send = [];
  await app.press('ctrl+l');
  while (send.length < TRIES) {
    await app.type('Go on');
    await atRest(app);
    const [requests, began] = [model.requests.length, performance.now()];
    await app.press('Return');
    await until('the model to be asked', () => model.requests[requests], { interval: 2 });
    send.push(performance.now() - began);
    await atRest(app);
  }
  await leave(app);
  return { open, search, pause, send };
}

export async function measureGrowth(lifetime, figures, growth) {
  const places = [];
  for (const [size, factor] of Object.entries(SIZES)) places.push(await setUp(lifetime, size, factor));
  const add = (name, { size }, ms, share = LINEAR) => growth.add(name, 'ms', ms, { column: size, share });

  for (let count = 0; count < TRIES; count++) {
    for (const place of places) {
      add('Launch to usable UI', place, await place.timeLaunch(), CONSTANT);
      await place.app.quit();
    }
  }
  for (let count = 0; count < 3; count++) {
    for (const place of places) {
      for (const name of ['check', 'audit'])
        add(`\`vitrine ${name}\``, place, await timeCommand(() => place.app.cli([name])));
    }
  }
  for (const place of places) {
    const { open, search, pause, send } = await timeChats(place);
    open.forEach((ms) => add('Open the longest chat', place, ms));
    send.forEach((ms) => add('Enter in that chat, until the model is asked', place, ms));
    search.forEach((ms) => add('Search all chats', place, ms));
    if (place !== places.at(-1)) continue;
    open.forEach((ms) => figures.add('Open a chat of 10,000 messages', 'ms', ms, { limit: 300 }));
    figures.add('Longest pause while scrolling it', 'ms', pause);
    search.forEach((ms) => figures.add('Search 100,000 messages', 'ms', ms, { limit: 100 }));
  }
}

export async function measureResultGrowth(host, growth) {
  await host.launch();
  for (let count = 0; count < TRIES; count++) {
    for (const [size, factor] of Object.entries(SIZES)) {
      await host.app.press('ctrl+n');
      const step = call(probe.tool, { bytes: factor * USUAL.resultBytes, trips: [] });
      const reported = await host.show(step, { pause: 500 });
      const ms = (await reported('resultAt')) - (await reported('calledAt'));
      growth.add('Tool call to result in a view', 'ms', ms, { column: size, share: LINEAR });
    }
  }
  await host.quit();
}
