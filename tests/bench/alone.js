// The figures that have no counterpart in a peer.
import { setTimeout as sleep } from 'node:timers/promises';
import { call, until, workspace } from '../support/index.js';
import { run } from '../support/processes.js';
import { percentile, sum } from './figures.js';
import { reportsFromNow } from './reports.js';
import { probe } from './servers.js';
import { countHeld, countWebviews, cpuOver, pssMiB } from './usage.js';

const TRIES = 5;
const SETTLE_MS = 6000;
const CPU_MS = 10_000;
/** Longer than the spare webview is kept, and than tokio keeps a thread that has no work. */
const REST_MS = 25_000;
const VIEWS_PER_CHAT = 10;

const small = (...trips) => call(probe.tool, { trips });

async function show({ app, model, prompt }, calls, field = 'drawnAt') {
  const [reported, requests] = [reportsFromNow(app.home), model.requests.length];
  await (
    await prompt(calls)
  )();
  await until('the turn to end', () => model.requests.length >= requests + 2);
  return reported(field);
}

export async function measureRest(host, figures) {
  await host.launch();
  await sleep(SETTLE_MS);
  figures.add('CPU, idle', '%', await cpuOver(host, CPU_MS), { limit: 0.5 });
  await show(host, small());
  await sleep(SETTLE_MS);
  figures.add('CPU, one still view', '%', await cpuOver(host, CPU_MS), { limit: 0.5 });
  await host.quit();

  // That chat is now the newest, and a fresh process has its view asleep and no spare.
  for (let count = 0; count < TRIES; count++) {
    await host.launch();
    await sleep(1500);
    const [reported, pressedAt] = [reportsFromNow(host.app.home), Date.now()];
    await host.app.press('ctrl+Next');
    figures.add('Open a chat and wake its small view', 'ms', (await reported('resultAt')) - pressedAt, { limit: 150 });
    await host.quit();
  }
}

export async function measureManyViews(host, figures) {
  const memory = [];
  for (const count of [3, 200]) {
    await host.launch();
    await show(
      host,
      Array.from({ length: count }, () => small()),
    );
    await sleep(REST_MS);
    if (countWebviews(host) < 3) throw new Error(`Hardly any of the ${count} views is live.`);
    memory.push(pssMiB(host));
    await host.quit();
  }
  figures.add('PSS, a chat of 200 small views over one of three', '%', (100 * memory[1]) / memory[0], { limit: 150 });
}

export async function measureWear(host, figures, views) {
  async function useViews(count) {
    for (let opened = 0; opened < count; opened++) {
      if (opened % VIEWS_PER_CHAT === 0) await host.app.press('ctrl+n');
      await show(host, small());
    }
    await host.app.press('ctrl+n');
    await sleep(REST_MS);
    return { memory: pssMiB(host), ...countHeld(host) };
  }

  await host.launch();
  const before = await useViews(VIEWS_PER_CHAT);
  const [, changes] = await show(host, small(['fill', 8, 9700], ['change', 8, 300]), 'times');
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

export async function measureCommands({ model }, figures, lifetime) {
  const place = workspace(lifetime, { servers: { probe }, model });
  async function time(work) {
    const began = performance.now();
    const { code, stdout, stderr } = await work();
    if (code !== 0) throw new Error(`A command failed: ${stdout}${stderr}`);
    return performance.now() - began;
  }
  const input = ['initialize', 'tools/list'].map((method, id) => `${JSON.stringify({ id, method })}\n`).join('');
  for (let count = 0; count <= TRIES; count++) {
    model.script('Hello.');
    for (const args of [['check'], ['ask', 'Hello']]) {
      const alone = await time(() => run(probe.entry.command, probe.entry.args, { input, env: place.env }));
      const added = (await time(() => place.cli(args))) - alone;
      // The first run makes the store.
      if (count) figures.add(`\`vitrine ${args[0]}\`, over its server's own time`, 'ms', added, { limit: 50 });
    }
  }
}
