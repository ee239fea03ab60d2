// What is measured on every host, in the same way.
import { setTimeout as sleep } from 'node:timers/promises';
import { percentile, sum } from './figures.js';
import { reportsFromNow } from './reports.js';
import { budget, probe } from './servers.js';
import { pssMiB, SETTLE_MS } from './usage.js';

/** Between typing the prompt, or listing the app, and asking for its view. */
const PAUSE_MS = 1000;

async function showView(host, home, server, pause = PAUSE_MS) {
  const ask = await host.readyView(server);
  await sleep(pause);
  const reported = reportsFromNow(home);
  const askedAt = Date.now();
  await ask();
  const moments = ['calledAt', 'startedAt', 'resultAt', 'drawnAt'].map((field) => reported(field));
  const [calledAt, startedAt, resultAt, drawnAt] = await Promise.all(moments);
  const [toStart, toResult, toDrawn] = [startedAt, resultAt, drawnAt].map((at) => at - calledAt);
  return { reported, toStart, toResult, toDrawn, whole: drawnAt - askedAt };
}

/** Fills the disk cache, Chromium's profile and the peer's own build cache. */
export async function warmUp(host, home) {
  await host.launch(budget);
  await showView(host, home, budget, 0);
  await host.quit();
}

export async function measureRound(host, home, figures) {
  const add = (name, unit, value, share) => figures.add(name, unit, value, { column: host.name, share });
  async function addMemory(state, views, share) {
    await sleep(SETTLE_MS);
    host.checkViews?.(views);
    add(`PSS, ${state}`, 'MiB', pssMiB(host), share);
  }

  await host.launch(budget);
  await addMemory('idle', 0, 1 / 2);
  const official = await showView(host, home, budget);
  await addMemory('one view', 1, 3 / 5);
  await showView(host, home, budget, 0);
  await showView(host, home, budget, 0);
  await addMemory('three views', 3, 3 / 5);
  await host.quit();

  // With the quicker server, as sunpeak waits for it.
  add('Launch to usable UI', 'ms', await host.launch(probe), 1 / 3);
  const small = await showView(host, home, probe);
  const [bytes, megabyte, [tenMegabytes]] = await small.reported('times');
  await host.quit();

  add('Small view: tool call to result', 'ms', small.toResult, 1 / 4);
  add('Small view: Enter or click to drawn', 'ms', small.whole);
  add('budget-allocator: tool call to drawn', 'ms', official.toDrawn, 1 / 2);
  add('Of that, until its first script runs', 'ms', official.toStart);
  add('budget-allocator: Enter or click to drawn', 'ms', official.whole);
  for (const p of [50, 99]) add(`Round trip, 8 bytes, p${p}`, 'ms', percentile(bytes, p), 1 / 4);
  add('Round trip, 8 bytes, mean', 'ms', sum(bytes) / bytes.length);
  add('Round trip, 1 MB', 'ms', percentile(megabyte, 50), 1 / 2);
  add('Round trip, 10 MB', 'ms', tenMegabytes, 1 / 4);
}
