// What views cost at rest, asleep and over time.
import { setTimeout as sleep } from 'node:timers/promises';
import { call } from '../support/index.js';
import { percentile, sum, TRIES } from './figures.js';
import { reportsFromNow } from './reports.js';
import { paragraphs } from './scrolling.js';
import { probe } from './servers.js';
import { countHeld, countWebviews, cpuOver, pssMiB, SETTLE_MS } from './usage.js';

const CPU_MS = 10_000;
/** Longer than the spare webview is kept, and than tokio keeps a thread that has no work. */
const REST_MS = 25_000;
/** As many as stay awake, so that each of them runs. */
const VIEWS_PER_TURN = 4;
const VIEWS_PER_CHAT = 12;

const small = (...trips) => call(probe.tool, { trips });
const smallViews = (count) => Array.from({ length: count }, () => small());

export async function measureRest(host, figures) {
  await host.launch();
  await sleep(SETTLE_MS);
  figures.add('CPU, idle', '%', await cpuOver(host, CPU_MS), { limit: 0.5 });
  await host.show(small());
  await sleep(SETTLE_MS);
  figures.add('CPU, one still view', '%', await cpuOver(host, CPU_MS), { limit: 0.5 });
  await host.quit();
}

export async function measureWaking(host, figures) {
  const { app } = host;
  async function timeWaking(keys) {
    await sleep(1000);
    const [reported, pressedAt] = [reportsFromNow(app.home), Date.now()];
    await app.press(keys);
    return (await reported('resultAt')) - pressedAt;
  }

  // The latest chat has its view far above its end, and the one before has its view in sight.
  await host.launch();
  await host.show(small());
  await app.press('ctrl+n');
  await host.show(small(), { then: paragraphs(80) });
  await host.quit();

  for (let count = 0; count < TRIES; count++) {
    await host.launch();
    await app.press('ctrl+Next');
    await sleep(500);
    await app.clickAt(host.transcript);
    figures.add('Wake a small view by scrolling to it', 'ms', await timeWaking('Home'), { limit: 150 });
    figures.add('Open another chat and wake its view, with no spare', 'ms', await timeWaking('ctrl+Next'));
    await host.quit();
  }
}

export async function measureManyViews(host, figures) {
  const memory = [];
  for (const count of [3, 200]) {
    await host.launch();
    await host.show(smallViews(count));
    await sleep(REST_MS);
    if (countWebviews(host) < 3) throw new Error(`Hardly any of the ${count} views is live.`);
    memory.push(pssMiB(host));
    await host.quit();
  }
  figures.add('PSS, a chat of 200 small views over one of three', '%', (100 * memory[1]) / memory[0], { limit: 150 });
}

export async function measureWear(host, figures, views) {
  async function useViews(count) {
    for (let opened = 0; opened < count; opened += VIEWS_PER_TURN) {
      if (opened % VIEWS_PER_CHAT === 0) await host.app.press('ctrl+n');
      // A view that is out of sight gets its result, but need not draw.
      const reported = await host.show(Array(VIEWS_PER_TURN).fill(call(probe.tool, { trips: [], confirms: true })));
      await reported('confirmed', { times: VIEWS_PER_TURN });
    }
    await host.app.press('ctrl+n');
    await sleep(REST_MS);
    return { memory: pssMiB(host), ...countHeld(host) };
  }

  await host.launch();
  const before = await useViews(VIEWS_PER_CHAT);
  const reported = await host.show(small(['fill', 8, 9700], ['change', 8, 300]));
  const [, changes] = await reported('times');
  const after = await useViews(views);
  await host.quit();

  const synced = 'Round trip of a call that is not read-only';
  for (const p of [50, 99]) figures.add(`${synced}, p${p}`, 'ms', percentile(changes, p));
  figures.add(`${synced}, mean`, 'ms', sum(changes) / changes.length);
  const wear = `After 10,000 calls and ${views} views`;
  figures.add(`${wear}: growth of PSS`, '%', 100 * (after.memory / before.memory - 1), { limit: 10 });
  for (const held of ['processes', 'threads', 'sockets'])
    figures.add(`${wear}: more ${held}`, '', after[held] - before[held], { limit: 0 });
}
