// A long chat, a large store and a long reply. docs/performance.md gives the method.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { choosePath } from '../e2e/daily/desktop.js';
import { hold, launch, scriptedModel, until } from '../support/index.js';
import { cpuOver } from './usage.js';

const TRIES = 3;
const REPLY_BYTES = 200_000;
const CHUNK_BYTES = 100;
const MEASURED_CHUNKS = 15;
const CHUNK_EVERY_MS = 100;

const sentence = 'Pears ripen **off the tree**, so pick them `firm` and keep them somewhere cool. ';
const line = (index) => `const pear${index} = ripen(basket[${index}], 'slowly'); // off the tree\n`;
const REPLIES = {
  prose: `## Pears\n\n${sentence.repeat(5)}\n\n- ${sentence}\n- ${sentence}\n\n\`\`\`js\n${line(1)}\`\`\`\n\n`.repeat(400),
  'one code block': `\`\`\`js\n${Array.from({ length: 4000 }, (_, index) => line(index)).join('')}`,
};

const atRest = (app) => until('the app to rest', async () => (await cpuOver(app, 200)) < 15);

/** Times `keys` until `rect` looks as it did once the app had come to rest after a first, unmeasured press. */
async function timeKeys(app, rect, keys, undo) {
  const looks = () => app.screenshot(rect).colours();
  const times = [];
  let drawn;
  while (times.length < TRIES) {
    await atRest(app);
    const before = looks();
    const began = performance.now();
    const pressed = app.press(keys);
    const isDrawn = () => (drawn ? isDeepStrictEqual(looks(), drawn) : !isDeepStrictEqual(looks(), before));
    await until(`the screen to answer ${keys}`, isDrawn, { interval: 2 });
    if (drawn) times.push(performance.now() - began);
    await pressed;
    drawn ??= (await atRest(app), looks());
    if (drawn.length < 3) throw new Error(`${keys} drew nothing.`);
    await app.press(undo);
  }
  return times;
}

async function longestPauseInScroll(app, rect) {
  let [scrolling, looked, changedAt, longest] = [true, app.screenshot(rect).colours(), null, 0];
  const wheel = app.wheel(rect, -60).finally(() => (scrolling = false));
  for (; scrolling; await sleep(2)) {
    const looks = app.screenshot(rect).colours();
    if (isDeepStrictEqual(looks, looked)) continue;
    longest = Math.max(longest, performance.now() - (changedAt ?? Infinity));
    [looked, changedAt] = [looks, performance.now()];
  }
  await wheel;
  if (changedAt === null) throw new Error('The transcript did not scroll.');
  return Math.max(longest, performance.now() - changedAt);
}

/** CPU time per chunk, once a few screens of the reply are there and at its end. */
async function costsOfChunks(app, model, reply) {
  const chunks = reply.slice(0, REPLY_BYTES).match(new RegExp(`[^]{${CHUNK_BYTES}}`, 'g'));
  const starts = [50, chunks.length - MEASURED_CHUNKS];
  const runs = starts.map(() => Array.from({ length: MEASURED_CHUNKS + 1 }, hold));
  const holdsAt = (index) => runs.flatMap((holds, run) => holds[index - starts[run]] ?? []);
  model.script([...chunks, ''].flatMap((chunk, index) => [...holdsAt(index), chunk]));
  await app.press('ctrl+n');
  await atRest(app);
  await app.type('Go on');
  await app.press('Return');
  const costs = [];
  for (const holds of runs) {
    await holds[0].reached();
    await atRest(app);
    const share = cpuOver(app, MEASURED_CHUNKS * CHUNK_EVERY_MS);
    for (const pause of holds.slice(0, -1)) await sleep(CHUNK_EVERY_MS, pause.release());
    costs.push(((await share) / 100) * CHUNK_EVERY_MS);
    holds.at(-1).release();
  }
  await atRest(app);
  return costs;
}

export async function measureChats(lifetime, figures) {
  const model = await scriptedModel(lifetime);
  const app = await launch(lifetime, { model });
  const backup = join(app.home, 'seed.backup');
  execFileSync('python3', [join(import.meta.dirname, 'seed.py'), join(app.dataDir, 'vitrine.db'), backup]);
  await app.press('ctrl+comma');
  await app.click('button', 'Chats');
  await app.click('button', 'Restore a backup…');
  await choosePath(app, backup);
  await app.waitForText('Restored 901 chats.');
  // A fresh process has none of the store in memory.
  await app.restart();

  const { x, y, width, height } = await app.windowRect();
  const lastRows = { x: x + width / 2, y: y + height - 260, width: 120, height: 80 };
  const firstHit = { x: x + width / 2 - 240, y: y + 180, width: 200, height: 40 };
  const add = (name, values) => values.forEach((value) => figures.add(name, 'ms', value));

  await app.press('ctrl+n');
  add('Open a chat of 10,000 messages', await timeKeys(app, lastRows, 'ctrl+Next', 'ctrl+n'));
  await app.press('ctrl+Next');
  await atRest(app);
  add('Longest pause while scrolling it', [await longestPauseInScroll(app, lastRows)]);

  await app.press('ctrl+n', 'ctrl+shift+f');
  await atRest(app);
  await app.type('gardenx');
  add('Search 100,000 messages', await timeKeys(app, firstHit, 'BackSpace', 'x'));
  await app.press('Escape');

  for (const [shape, reply] of Object.entries(REPLIES)) {
    const [early, late] = await costsOfChunks(app, model, reply);
    add(`CPU per chunk at 5 KB, ${shape}`, [early]);
    add(`CPU per chunk at 200 KB, ${shape}`, [late]);
  }
  await app.quit();
}
