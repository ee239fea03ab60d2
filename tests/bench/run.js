// ./dev bench. docs/performance.md gives the method.
import { statSync } from 'node:fs';
import { cpus, loadavg } from 'node:os';
import { parseArgs } from 'node:util';
import { binary } from '../support/index.js';
import { measureCommands, measureManyViews, measureRest, measureWear } from './alone.js';
import { measureChats } from './chats.js';
import { Figures } from './figures.js';
import { installPeers, peers } from './peers.js';
import { measureRound, warmUp } from './rounds.js';
import { vitrine } from './vitrine.js';

const { values: options } = parseArgs({
  options: {
    rounds: { type: 'string', default: '5' },
    settle: { type: 'string', default: '3' },
    views: { type: 'string', default: '500' },
    'no-peers': { type: 'boolean' },
    alone: { type: 'boolean' },
  },
});
const [rounds, settle, views] = ['rounds', 'settle', 'views'].map((name) => {
  if (!/^[1-9]\d*$/.test(options[name])) throw new Error(`--${name} takes a whole number from 1 up.`);
  return Number(options[name]);
});

const versions = options.alone || options['no-peers'] ? undefined : installPeers();
const cleanups = [];
const lifetime = { after: (cleanup) => cleanups.push(cleanup) };
const [loadBefore, began] = [loadavg()[0], Date.now()];
const own = await vitrine(lifetime);
const rivals = versions ? peers(own.app) : [];
const figures = new Figures();

async function sideBySide() {
  for (const peer of rivals) await warmUp(peer, own.app.home);
  for (let round = 1; round <= rounds; round++) {
    for (const host of [own, ...rivals]) {
      console.error(`Round ${round} of ${rounds}: ${host.name}`);
      await measureRound(host, own.app.home, figures, settle * 1000);
    }
  }
}

async function alone() {
  const parts = {
    Commands: () => measureCommands(own, figures, lifetime),
    'Rest and waking': () => measureRest(own, figures),
    'Many views': () => measureManyViews(own, figures),
    Wear: () => measureWear(own, figures, views),
    'Long chats': () => measureChats(lifetime, figures),
  };
  for (const [name, measure] of Object.entries(parts)) {
    console.error(name);
    await measure();
  }
}

try {
  await (options.alone ? alone() : sideBySide());
} catch (error) {
  console.error('The run failed. The table holds what it had measured.');
  await own.app.saveArtifacts('bench');
  throw error;
} finally {
  const seconds = Math.round((Date.now() - began) / 1000);
  console.log(`\n${binary}, ${(statSync(binary).size / 2 ** 20).toFixed(1)} MiB`);
  if (versions) console.log(versions);
  console.log(`${cpus().length} × ${cpus()[0].model}; load ${loadBefore.toFixed(1)} at the start; ${seconds} s\n`);
  console.log(figures.table(rivals.map(({ name }) => name)));
  for (const cleanup of cleanups) await cleanup();
}
