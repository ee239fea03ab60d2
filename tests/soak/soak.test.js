import assert from 'node:assert/strict';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { test } from 'node:test';
import { until, workspace } from '../support/index.js';
import { start, stop } from '../support/processes.js';
import * as check from './invariants.js';
import { seeded } from './random.js';
import { openWorld, Turn } from './world.js';

test('a short soak', async () => {
  const { NODE_TEST_CONTEXT: _, ...env } = process.env;
  const soak = start(process.execPath, [join(import.meta.dirname, 'run.js'), '--kills', '10', '--seed', '1'], { env });
  assert.equal(await soak.exited, 0, soak.output.stdout + soak.output.stderr);
});

for (const kind of ['anthropic', 'openai-compatible']) {
  test(`each check passes a real turn with ${kind}, and fails once that is spoilt`, async (t) => {
    const { model, entry, turns, effects, heard } = await openWorld(t, kind);
    const home = workspace(t, { servers: { bank: entry }, model, policy: 'permissive' });
    const { dataDir } = home;
    turns.set('turn1y', Object.assign(new Turn('turn1y', seeded(1)), { cutAt: undefined }));
    assert.equal((await home.cli(['ask', 'turn1y'])).code, 0);
    const change = (sql) => {
      using store = new DatabaseSync(join(dataDir, 'vitrine.db'));
      store.exec(sql);
    };
    async function proves(passes, spoil, complaint) {
      await passes();
      await spoil();
      await assert.rejects(async () => passes(), complaint);
    }

    await proves(() => check.noEffectRanTwice(effects), () => effects.push(effects[0]), /ran twice/);
    const cancel = () => change(`UPDATE entries SET body = json_set(body, '$.state.type', 'cancelled')`);
    await proves(() => check.noEffectIsDenied(dataDir, effects), cancel, /shown as not run/);
    const lose = () => change('DELETE FROM entries WHERE id = 1');
    await proves(() => check.noMessageIsLost(dataDir, heard), lose, /not in the store/);
    const last = model.requests.at(-1).body.messages.at(-1);
    const dropResult = () => (last.role === 'tool' ? (last.tool_call_id = 'other') : last.content.pop());
    await proves(() => check.noRequestIsRefused(model.requests), dropResult, /would refuse/);

    await check.noProcessIsOrphaned(() => home.processes());
    const orphan = start('sleep', ['900'], { env: home.env });
    await until('the orphan', () => home.processes().length);
    await assert.rejects(check.noProcessIsOrphaned(() => home.processes(), 50), /orphaned/);
    await stop(orphan);

    const damage = async () => {
      rmSync(join(dataDir, 'vitrine.db-wal'), { force: true });
      writeFileSync(join(dataDir, 'vitrine.db'), 'Not a store.');
      assert.match((await home.cli(['audit'])).stderr, /damaged.*is kept in/);
    };
    await proves(() => check.theStoreIsWhole(dataDir), damage, /found damaged/);
  });
}
