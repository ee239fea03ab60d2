// ./dev bench. docs/performance.md gives the method.
import { statSync } from 'node:fs';
import { cpus, loadavg } from 'node:os';
import { parseArgs } from 'node:util';
import { binary } from '../support/index.js';
import { measureManyViews, measureRest, measureWaking, measureWear } from './alone.js';
import { measureCommands } from './commands.js';
import { Figures } from './figures.js';
import { measureGrowth, measureResultGrowth, SIZES } from './growth.js';
import { installPeers, peers } from './peers.js';
import { measureRound, warmUp } from './rounds.js';
import { measureTrailing } from './scrolling.js';
import { measureStreaming } from './streaming.js';
import { vitrine } from './vitrine.js';

const { values: options } = parseArgs({
  options: {
    rounds: { type: 'string', default: '5' },
    views: { type: 'string', default: '500' },
    'no-peers': { type: 'boolean' },
    alone: { type: 'boolean' },
    only: { type: 'string', multiple: true },
  },
});
const [rounds, views] = ['rounds', 'views'].map((name) => {
  if (!/^[1-9]\d*$/.test(options[name])) throw new Error(`--${name} takes a whole number from 1 up.`);
  return Number(options[name]);
});

const [figures, growth] = [new Figures(), new Figures()];
const parts = {
  commands: () => measureCommands(own, figures, lifetime),
  rest: () => measureRest(own, figures),
  waking: () => measureWaking(own, figures),
  trailing: () => measureTrailing(own, figures),
  streaming: () => measureStreaming(own, figures),
  many: () => measureManyViews(own, figures),
  wear: () => measureWear(own, figures, views),
  growth: () => measureGrowth(lifetime, figures, growth),
  results: () => measureResultGrowth(own, growth),
};
const chosen = options.only ?? Object.keys(parts);
if (options.only && !(options.alone && chosen.every((name) => Object.hasOwn(parts, name))))
  throw new Error(`--only goes with --alone, and takes one of: ${Object.keys(parts).join(', ')}.`);

const versions = options.alone || options['no-peers'] ? undefined : installPeers();
const cleanups = [];
const lifetime = { after: (cleanup) => cleanups.push(cleanup) };
const [loadBefore, began] = [loadavg()[0], Date.now()];
const seconds = () => Math.round((Date.now() - began) / 1000);
const own = await vitrine(lifetime);
const rivals = versions ? peers(own.app) : [];

async function sideBySide() {
  for (const peer of rivals) await warmUp(peer, own.app.home);
  for (let round = 1; round <= rounds; round++) {
    for (const host of [own, ...rivals]) {
      console.error(`Round ${round} of ${rounds}: ${host.name}`);
      await measureRound(host, own.app.home, figures);
    }
  }
}

async function alone() {
  for (const name of chosen) {
    console.error(`At ${seconds()} s: ${name}`);
    await parts[name]();
  }
}

try {
  await (options.alone ? alone() : sideBySide());
} catch (error) {
  console.error('The run failed. The table holds what it had measured.');
  await own.app.saveArtifacts('bench');
  throw error;
} finally {
  console.log(`\n${binary}, ${(statSync(binary).size / 2 ** 20).toFixed(1)} MiB`);
  if (versions) console.log(versions);
  console.log(`${cpus().length} × ${cpus()[0].model}; load ${loadBefore.toFixed(1)} at the start; ${seconds()} s\n`);
  const columns = [own, ...rivals].map(({ name }) => name);
  console.log(figures.table({ columns, ratio: 'Share of the better peer' }));
  if (options.alone)
    console.log(`\n${growth.table({ columns: Object.keys(SIZES), judged: 'Ten times', ratio: 'Growth' })}`);
  for (const cleanup of cleanups) await cleanup();
}
