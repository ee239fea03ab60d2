// ./dev soak [--kills N] [--seed S]
import { randomInt } from 'node:crypto';
import { test } from 'node:test';
import { parseArgs } from 'node:util';
import { enterOwnMounts } from './disk.js';
import { survivesAFullDisk } from './full-disk.js';
import { Soak } from './soak.js';

function readOptions() {
  const number = (fallback) => ({ type: 'string', default: String(fallback) });
  const { values } = parseArgs({ options: { kills: number(200), seed: number(randomInt(1e6)) } });
  for (const [name, value] of Object.entries(values)) {
    if (!/^\d+$/.test(value)) throw new Error(`--${name} takes a whole number, not ${value}`);
  }
  return { kills: Number(values.kills), seed: Number(values.seed) };
}

const { kills, seed } = readOptions();
enterOwnMounts();

test(`a soak of ${kills} kills, with --seed ${seed}`, async (t) => {
  const soak = await Soak.open(t, seed);
  const skip = !soak.disk && 'this system gives a user no mounts of their own';
  await t.test('a full disk is named, and the text waits for room', { skip }, () => survivesAFullDisk(soak));
  while (soak.kills < kills) console.log(`${await soak.round()} (${soak.kills} kills)`);
  await soak.finish();
  const { effects, model } = soak.world;
  const byViews = effects.filter((id) => id.includes('view')).length;
  t.diagnostic(`struck: ${JSON.stringify(soak.struck)}`);
  t.diagnostic(`${model.requests.length} requests; ${effects.length} effects, ${byViews} of them by views`);
});
