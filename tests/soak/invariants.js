// What no fault may break. Each check throws, naming what it found.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { readProc } from '../support/processes.js';
import { until } from '../support/waiting.js';
import { readStrictly } from './requests.js';

export function query(dataDir, sql) {
  using store = new DatabaseSync(join(dataDir, 'vitrine.db'), { readOnly: true, timeout: 10_000 });
  return store.prepare(sql).all();
}

export const entries = (dataDir) =>
  query(dataDir, 'SELECT chat, run, body FROM entries').map(({ body, ...row }) => ({ ...row, ...JSON.parse(body) }));

export const messages = (dataDir) => entries(dataDir).flatMap(({ kind, text }) => (kind === 'message' ? text : []));

export function noMessageIsLost(dataDir, sent) {
  const stored = messages(dataDir);
  const notOnce = [...sent].filter((text) => stored.filter((it) => it === text).length !== 1);
  assert.deepEqual(notOnce, [], 'messages that were sent are not in the store once');
}

/** `effects` are the ids of the calls that the server got. */
export function noEffectRanTwice(effects) {
  assert.deepEqual(effects.filter((id, index) => effects.indexOf(id) !== index), [], 'effects ran twice');
}

/** Whoever reads that a call failed will make it again. */
export function noEffectIsDenied(dataDir, effects) {
  const calls = entries(dataDir).filter(({ kind }) => kind === 'call');
  const isDenied = (id) => {
    const states = calls.filter((call) => call.arguments.id === id).map(({ state }) => state.type);
    return states.length && states.every((type) => ['cancelled', 'failed', 'refused'].includes(type));
  };
  assert.deepEqual(effects.filter(isDenied), [], 'effects that ran are shown as not run');
}

export function noRequestIsRefused(requests) {
  for (const { body } of requests) {
    try {
      readStrictly(body);
    } catch (cause) {
      throw new Error(`a provider would refuse ${JSON.stringify(body.messages)}`, { cause });
    }
  }
}

/** `suspects` gives the processes that should end, as `{ pid, command }`. */
export async function noProcessIsOrphaned(suspects, timeout) {
  const left = () => suspects().filter(({ pid }) => readProc(pid, 'cmdline'));
  await until('processes to end', () => left().length === 0, { timeout }).catch(() => {
    assert.deepEqual(left().map(({ command }) => command), [], 'processes are orphaned');
  });
}

/** A store that had to be replaced has not opened. */
export function theStoreIsWhole(dataDir) {
  const keptAside = readdirSync(dataDir).filter((name) => name.startsWith('damaged-'));
  assert.deepEqual(keptAside, [], 'the store was found damaged');
  assert.equal(query(dataDir, 'PRAGMA integrity_check')[0].integrity_check, 'ok');
  assert.deepEqual(query(dataDir, 'PRAGMA foreign_key_check'), []);
}
