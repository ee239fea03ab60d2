// ./dev bench. docs/performance.md gives the method.
import { statSync } from 'node:fs';
import { cpus, loadavg } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import { binary, call, launch, officialServer, scriptedModel, until } from '../support/index.js';
import { Figures, percentile, sum } from './figures.js';
import { readLog } from './reports.js';
import { cpuOver, pssMiB } from './usage.js';

const MB = 1_000_000;
const TRIPS = [
  [8, 300],
  [MB, 5],
  [10 * MB, 3],
];
const SETTLE_MS = 6000;
const TYPING_MS = 1500;
const budgetCall = call('get-budget-data');

const rounds = Number(parseArgs({ options: { rounds: { type: 'string', default: '5' } } }).values.rounds);
if (!Number.isInteger(rounds) || rounds < 1) throw new Error('--rounds takes a whole number from 1 up.');

const cleanups = [];
const lifetime = { after: (cleanup) => cleanups.push(cleanup) };
const script = (name, ...args) => ({ command: process.execPath, args: [join(import.meta.dirname, name), ...args] });
const budget = officialServer('budget-allocator');
const servers = { probe: script('probe-server.js'), budget: script('tap.js', budget.command, ...budget.args) };
const loadBefore = loadavg()[0];
const model = await scriptedModel(lifetime);
const app = await launch(lifetime, { servers, model });
const figures = new Figures();

/** Gives a function that waits for a field to be reported from now on. */
function reportsFromNow() {
  const seen = readLog(app.home).length;
  return (field) =>
    until(`a report of ${field}`, () => {
      const entries = readLog(app.home).slice(seen);
      const failure = entries.find(({ error }) => error);
      if (failure) throw new Error(`The probe failed: ${failure.error}`);
      return entries.find((entry) => field in entry)?.[field];
    });
}

/** The app reopens the chat that it showed last, so it is left on an empty one. */
async function quit() {
  await app.press('ctrl+n');
  await sleep(300);
  await app.quit();
}

/** Gives the grants, warms the caches, and learns where things are, so that no round has to ask the accessibility tree. */
async function prepare() {
  const composer = await (await app.find('textbox', 'Message')).centre();
  for (const step of [call('small', { trips: [[8, 1]] }), budgetCall]) {
    const reported = reportsFromNow();
    model.script(step, 'Done.');
    await app.send('Show it');
    await app.answer('Allow always');
    await reported(step === budgetCall ? 'drawnAt' : 'times');
    await app.idle();
  }
  await quit();
  await app.start();
  await sleep(TYPING_MS);
  const landmark = await (await app.waitFor('button', 'New chat')).rect();
  const looks = () => app.screenshot(landmark).colours();
  const drawn = looks();
  if (drawn.length < 3) throw new Error('The window is blank.');
  await app.quit();
  return { composer, isDrawn: () => isDeepStrictEqual(looks(), drawn) };
}

async function timeLaunch({ isDrawn }) {
  await until('the last window to go', () => !isDrawn());
  const began = performance.now();
  app.spawn();
  await until('the window to draw', isDrawn, { interval: 5 });
  figures.add('Launch to a drawn shell', 'ms', performance.now() - began);
}

async function showView({ composer }, step, name) {
  const reported = reportsFromNow();
  model.script(step, 'Done.');
  await app.clickAt(composer);
  await app.type('Show it');
  await sleep(TYPING_MS);
  const sentAt = Date.now();
  await app.press('Return');
  const drawnAt = await reported('drawnAt');
  if (name) {
    figures.add(
      `${name}: server called to view has result`,
      'ms',
      (await reported('resultAt')) - (await reported('calledAt')),
    );
    figures.add(`${name}: Enter to drawn`, 'ms', drawnAt - sentAt);
  }
  return reported;
}

async function measureRest(state) {
  await sleep(SETTLE_MS / 2);
  figures.add(`CPU, ${state}`, '%', await cpuOver(app, SETTLE_MS / 2));
  figures.add(`PSS, ${state}`, 'MiB', pssMiB(app));
}

const webviews = () => app.processTree().filter(({ name }) => name === 'WebKitWebProcess').length;

async function memoryRound(shell) {
  await timeLaunch(shell);
  await measureRest('idle');
  if (webviews() !== 1) throw new Error('The app did not start with the shell alone.');
  await showView(shell, budgetCall, 'budget-allocator');
  await measureRest('one view');
  await showView(shell, budgetCall);
  await showView(shell, budgetCall);
  await measureRest('three views');
  if (webviews() < 4) throw new Error('Fewer than three views are live.');
  await quit();
}

async function bridgeRound(shell) {
  await timeLaunch(shell);
  const reported = await showView(shell, call('small', { trips: TRIPS }), 'Small view');
  const times = await reported('times');
  for (const p of [50, 99]) figures.add(`Round trip, 8 bytes, p${p}`, 'ms', percentile(times[8], p));
  figures.add('Round trip, 8 bytes, mean', 'ms', sum(times[8]) / times[8].length);
  for (const size of [1, 10]) figures.add(`Round trip, ${size} MB`, 'ms', percentile(times[size * MB], 50));
  await quit();
}

try {
  const shell = await prepare();
  for (let round = 1; round <= rounds; round++) {
    console.error(`Round ${round} of ${rounds}`);
    await memoryRound(shell);
    await bridgeRound(shell);
  }
  console.log(`\n${binary}, ${(statSync(binary).size / 2 ** 20).toFixed(1)} MiB`);
  console.log(`${cpus().length} × ${cpus()[0].model}; load ${loadBefore.toFixed(1)} at the start; ${rounds} rounds\n`);
  console.log(figures.table());
} catch (error) {
  await app.saveArtifacts('bench');
  throw error;
} finally {
  for (const cleanup of cleanups) await cleanup();
}
