import assert from 'node:assert/strict';
import { test } from 'node:test';
import { call, fixtureServer, launch, listen, scriptedModel, until } from '../support/index.js';
import { card, openServers, status } from './connecting/steps.js';
import { serverWithSignIn } from './connecting/sign-in.js';

const script = (text) => ({ command: 'sh', args: ['-c', text] });
const copies = (name, count, entry) => Array.from({ length: count }, (_, index) => [`${name}${index}`, entry]);

test('with 30 servers, some dead, mute or noisy, chat works with the rest', async (t) => {
  const healthy = (index) =>
    fixtureServer(t, {
      transport: index < 2 ? 'stdio' : 'http',
      tools: { [`count${index}`]: { handler: () => `There are ${index}` } },
    });
  const good = await Promise.all(Array.from({ length: 12 }, (_, index) => healthy(index)));
  const silent = await listen(t, 'tcp');
  const servers = Object.fromEntries([
    ...copies('dead', 4, script('echo "No licence" >&2; exit 3')),
    ...copies('missing', 2, { command: 'no-such-program' }),
    ...copies('mute', 4, script('trap "" TERM; sleep 600')),
    ...copies('hung', 2, { url: `${silent.origin}/mcp` }),
    ...copies('noisy', 4, script('while :; do seq 500; seq 500 >&2; sleep 0.2; done')),
    ...copies('locked', 2, (await serverWithSignIn(t)).entry),
    ...good.map((server, index) => [`good${index}`, server]),
  ]);
  assert.equal(Object.keys(servers).length, 30);
  const model = await scriptedModel(t, [[call('count1'), call('count11')], 'Both answered.']);
  const app = await launch(t, { servers, model, policy: 'permissive' });

  await t.test('the model gets the tools of those that work, and their results', async () => {
    await until('the good servers to connect', () =>
      good.every(({ received }) => received.some(({ method }) => method === 'tools/list')),
    );
    await app.send('Count');
    await app.waitForText('Both answered.');
    assert.equal(model.requests[0].tools.length, good.length);
    assert.match(model.requests[1].results.join(), /There are 1\b.*There are 11/s);
    assert.deepEqual(app.opened(), []);
  });

  await t.test('each status is true', async () => {
    await openServers(app);
    await status(app, 'good0', 'Connected');
    await status(app, 'mute0', 'Starting');
    await status(app, 'locked0', 'Needs sign-in');
    await card(app, 'dead0').waitForText(/exited with code 3.*No licence/s);
    await card(app, 'missing0').waitForText(/no-such-program.*\/usr\/bin/s);
  });

  await t.test('no process outlives the app, even when it is killed', async () => {
    await app.kill();
    await until('every process to end', () => app.processes().length === 0);
  });
});
