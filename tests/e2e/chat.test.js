import assert from 'node:assert/strict';
import { test } from 'node:test';
import { call, cut, fixtureServer, hold, httpError, launch, scriptedModel, until, viewPage } from '../support/index.js';

const INPUT = 'ui/notifications/tool-input';
const RESULT = 'ui/notifications/tool-result';
const CANCELLED = 'ui/notifications/tool-cancelled';
const page = viewPage({ body: '<p>A view</p>' });
const textOf = (result) => result.content[0].text;

for (const kind of ['openai-compatible', 'anthropic']) {
  test(`chatting with an ${kind} provider`, async (t) => {
    const slowCall = hold();
    const server = await fixtureServer(t, {
      tools: {
        weather: { handler: ({ city }) => `Rain in ${city}` },
        slow: { handler: () => slowCall.wait().then(() => 'Slow answer') },
      },
    });
    const model = await scriptedModel(t, [], { kind });
    const app = await launch(t, { servers: { fixture: server }, model, policy: 'permissive' });

    await t.test('a reply shows as Markdown while it streams', async () => {
      const pause = hold();
      model.script(['# Plan\n\nFirst **buy', pause, ' pears**, then <b>rest</b>.']);
      await app.send('Grüße! Make a plan');
      await app.waitFor('heading', 'Plan');
      await app.waitForText('First buy');
      await app.waitFor('button', 'Stop');
      pause.release();
      await app.waitForText('First buy pears, then');
      await app.idle();
      assert.match(model.requests[0].text, /Grüße! Make a plan/);
    });

    await t.test('parallel calls run side by side, and their results keep the order of the calls', async () => {
      model.script([call('slow'), call('weather', ['{"city": "Os', 'lo"}'])], 'Take a coat.');
      await app.send('And the weather?');
      await slowCall.reached();
      assert.deepEqual((await server.waitForCall('weather')).arguments, { city: 'Oslo' });
      slowCall.release();
      await app.waitForText('Take a coat.');
      const { results, text } = model.requests.at(-1);
      assert.deepEqual(results, ['Slow answer', 'Rain in Oslo']);
      assert.match(text, /First \*\*buy pears\*\*/);
    });

    await t.test('Stop hangs up on the model and keeps what it had said', async () => {
      model.script(['Once upon a time', hold()]);
      await app.send('Tell a story');
      await app.waitForText('Once upon a time');
      await app.click('button', 'Stop');
      await until('the model to be hung up on', () => model.requests.at(-1).hungUp);
      await app.idle();
      assert.match(await app.text(), /Once upon a time/);
    });

    await t.test('a call in a stream that is cut short does not run', async () => {
      model.script(['Checking.', call('weather', ['{"city": "Ro']), cut]);
      await app.send('And in Rome?');
      await app.idle();
      assert.match(await app.text(), /Checking\./);
      assert.equal(server.calls('weather').length, 1);
    });

    await t.test("a provider's error is shown, and the chat goes on", async () => {
      model.script(httpError(400, 'That model has retired'), 'Back again.');
      await app.send('Hello?');
      await app.waitForText('That model has retired');
      await app.send('Hello again');
      await app.waitForText('Back again.');
    });
  });
}

test('servers on both transports, in both eras', async (t) => {
  const kinds = ['stdio', 'http'].flatMap((transport) => ['legacy', 'modern'].map((era) => ({ transport, era })));
  const servers = {};
  for (const { transport, era } of kinds) {
    const name = `${transport}_${era}`;
    const tools = {
      [`wait_${name}`]: { view: page, handler: () => hold().wait() },
      [`show_${name}`]: { view: page, handler: ({ item }) => `${item} from ${name}` },
    };
    servers[name] = await fixtureServer(t, { transport, era, tools });
  }
  const model = await scriptedModel(t);
  const app = await launch(t, { servers, model, policy: 'permissive' });

  for (const [name, server] of Object.entries(servers)) {
    await t.test(`${name}: views are advertised, get their result and call back`, async () => {
      model.script(call(`show_${name}`, { item: 'Pear' }), `Shown by ${name}.`);
      await app.click('button', 'New chat');
      await app.send('Show it');
      const view = await server.nextView();
      assert.equal(textOf((await view.waitForMessage(RESULT)).params), `Pear from ${name}`);
      const again = await view.request('tools/call', { name: `show_${name}`, arguments: { item: 'Plum' } });
      assert.equal(textOf(again), `Plum from ${name}`);
      await app.waitForText(`Shown by ${name}.`);

      const capabilities = name.endsWith('modern')
        ? server.calls()[0].params._meta['io.modelcontextprotocol/clientCapabilities']
        : (await server.waitForMessage('initialize')).params.capabilities;
      assert.ok(capabilities.extensions['io.modelcontextprotocol/ui'].mimeTypes.includes('text/html;profile=mcp-app'));
    });

    await t.test(`${name}: Stop cancels at the server and in the view`, async () => {
      model.script(call(`wait_${name}`));
      await app.send('Wait for it');
      const request = await server.waitForCall(`wait_${name}`);
      const view = await server.nextView();
      await view.waitForMessage(INPUT);
      const asked = model.requests.length;
      await app.click('button', 'Stop');
      await until('the call to be cancelled', () => request.cancelled);
      await view.waitForMessage(CANCELLED);
      await app.idle();
      assert.deepEqual(view.messages(RESULT), []);
      assert.equal(model.requests.length, asked);
    });
  }
});

test('the gate', async (t) => {
  const shop = await fixtureServer(t, {
    tools: { show: { view: page }, for_app: { visibility: ['app'] }, for_model: { visibility: ['model'] } },
  });
  const other = await fixtureServer(t, { tools: { elsewhere: {} } });
  const model = await scriptedModel(t);
  const app = await launch(t, { servers: { shop, other }, model });

  await t.test('a confirmation shows server, tool and arguments, and a denied call is not sent', async () => {
    model.script(call('for_model', { parcel: 'fragile-7' }), 'As you wish.');
    await app.send('Go ahead');
    await app.waitFor('button', /^Deny/);
    const shown = await app.text();
    for (const part of [/shop/, /for_model/, /"parcel": "fragile-7"/]) assert.match(shown, part);
    await app.answer('Deny');
    await app.waitForText('As you wish.');
    assert.deepEqual(shop.calls(), []);
    assert.equal(model.requests[1].results.length, 1);
  });

  await t.test('the model neither sees nor reaches an app-only tool', async () => {
    assert.deepEqual(model.requests[0].tools.toSorted(), ['elsewhere', 'for_model', 'show']);
    model.script([call('for_app'), call('shop__for_app')], 'No luck.');
    await app.send('Try the hidden one');
    await app.waitForText('No luck.');
    assert.deepEqual(shop.calls(), []);
  });

  await t.test("a view reaches only its own server's app-visible tools", async () => {
    model.script(call('show'));
    await app.send('Show the shop');
    await app.answer('Allow once');
    const view = await shop.nextView();
    await view.waitForMessage(RESULT);
    for (const name of ['for_model', 'elsewhere', 'other__elsewhere']) {
      assert.ok((await view.exchange('tools/call', { name })).error, `${name} is refused`);
    }
    const allowed = view.request('tools/call', { name: 'for_app' });
    await app.answer('Allow once');
    assert.equal(textOf(await allowed), 'ok');
    assert.deepEqual(
      [...shop.calls(), ...other.calls()].map(({ name }) => name),
      ['show', 'for_app'],
    );
  });
});

test('servers that are slow or fail', async (t) => {
  const starting = hold();
  const initialize = (_, request) => starting.wait().then(request.builtIn);
  const sleepy = await fixtureServer(t, { tools: { late: {} }, handlers: { initialize } });
  const sound = await fixtureServer(t, { tools: { early: {} } });
  const broken = { command: 'sh', args: ['-c', 'echo "No licence file in <vault>" >&2; exit 3'] };
  const model = await scriptedModel(t, [call('late'), 'Both are up.']);
  const app = await launch(t, { servers: { sleepy, sound, broken }, model, policy: 'permissive' });

  await t.test('a turn waits, visibly, for a server that is still starting', async () => {
    await app.send('Are you there?');
    await app.waitForText(/Waiting for .*sleepy/);
    assert.equal(model.requests.length, 0);
    starting.release();
    await app.waitForText('Both are up.');
    assert.deepEqual(model.requests[0].tools.toSorted(), ['early', 'late']);
  });

  await t.test('a failed server shows its reason and its stderr', async () => {
    await app.click('button', '1 server failed');
    await app.waitForText(/exit.* 3/);
    await app.waitForText('No licence file in <vault>');
  });
});

test('a turn goes on without a server that never answers', async (t) => {
  const silent = await fixtureServer(t, { handlers: { initialize: () => hold().wait() } });
  const sound = await fixtureServer(t, { tools: { early: {} } });
  const model = await scriptedModel(t, ['One is enough.']);
  const app = await launch(t, { servers: { silent, sound }, model });
  await app.send('Are you there?');
  await app.waitForText('One is enough.');
  assert.deepEqual(model.requests[0].tools, ['early']);
});

test('a chat outlasts the app', async (t) => {
  const server = await fixtureServer(t, {
    tools: {
      show: {
        view: page,
        handler: () => ({ content: [{ type: 'text', text: 'Stock' }], structuredContent: { pears: 3 } }),
      },
      pay: { handler: () => hold().wait() },
    },
  });
  const model = await scriptedModel(t, [call('show', { shelf: 'top' }), 'Three pears.']);
  const app = await launch(t, { servers: { shop: server }, model, policy: 'permissive' });
  await app.send('Count the pears');
  await (await server.nextView()).waitForMessage(RESULT);
  await app.waitForText('Three pears.');

  async function reopen() {
    await app.restart();
    await app.click('button', 'Count the pears');
    await app.waitForText('Three pears.');
    const view = await server.nextView();
    assert.deepEqual((await view.waitForMessage(RESULT)).params.structuredContent, { pears: 3 });
    assert.deepEqual(view.messages(INPUT)[0].params.arguments, { shelf: 'top' });
    assert.equal(server.calls('show').length, 1);
  }

  await t.test('after a restart its view is back, with no second call', reopen);

  await t.test('after a kill in mid-call it is whole, and the call is not repeated', async () => {
    model.script(['Paying now.', call('pay')]);
    await app.send('Buy them');
    await server.waitForCall('pay');
    await app.kill();
    await reopen();
    await app.waitForText('Paying now.');
    await app.waitForText('Vitrine ended before the server answered.');

    const request = model.request(model.requests.length);
    await app.send('Did that work?');
    const { text, results } = await request;
    assert.match(text, /Count the pears[^]*Three pears\.[^]*Buy them[^]*Paying now\.[^]*Did that work\?/);
    assert.equal(results.length, 2, 'every call has a result, as providers demand');
    assert.equal(server.calls('pay').length, 1);
  });
});
