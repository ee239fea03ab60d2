// How a view takes part in the chat, under the default policy.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { call, until, viewPage } from '../support/index.js';
import { INVALID_PARAMS, REFUSED, asking, closeView, openStage, pending, text } from './stage.js';

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
const eachKindOfContent = (word) => [
  text(`${word} in text`),
  { type: 'image', mimeType: 'image/png', data: PIXEL },
  { type: 'resource', resource: { uri: 'shop://note', text: `${word} in a resource` } },
  { type: 'resource_link', uri: `shop://${word}-link`, name: 'link' },
];

function assertHasEachKind(request, word) {
  for (const part of [`${word} in text`, `${word} in a resource`, `shop://${word}-link`]) assert.ok(request.text.includes(part), part);
  assert.ok(JSON.stringify(request.body).includes(PIXEL));
}

test('a view and the chat', async (t) => {
  const entry = (...entrypoints) => ({ view: viewPage(), _meta: { ui: { entrypoints } } });
  const tools = {
    dashboard: { title: 'Shop dashboard', ...entry({ type: 'global' }) },
    basket: { title: 'Shop basket', ...entry('thread', { type: 'wrist' }, { type: 'thread' }) },
  };
  const stage = await openStage(t, { policy: asking, definition: { tools } });
  const { app, server, model } = stage;

  await t.test('S-02: a global entrypoint opens in a new chat, a thread entrypoint in the present one', async () => {
    const open = (title) =>
      stage.viewAfter(async () => {
        await app.press('ctrl+k');
        await app.within('dialog').click(['option', 'button'], title);
      });
    const dashboard = await open(/Shop dashboard/);
    await dashboard.waitForMessage('ui/notifications/tool-result');
    const basket = await open(/Shop basket/);
    assert.deepEqual((await basket.waitForMessage('ui/notifications/tool-input')).params, { arguments: {} });
    await app.waitFor('region', /dashboard/);
    assert.deepEqual(server.calls().map(({ name, arguments: given }) => [name, given]), [['dashboard', {}], ['basket', {}]]);
    assert.deepEqual(model.requests, []);
  });

  await t.test('A-21, A-22: a view gets nothing of a call until the user has allowed it', async () => {
    const views = server.views.length;
    const started = await stage.start({ name: 'order', args: ['{"item":', '"pear"}'] });
    await app.waitFor('button', /^Allow once/);
    assert.equal(server.views.length, views);
    await app.answer('Allow once');
    const view = await started.view();
    await view.waitForMessage('ui/notifications/tool-result');
    assert.deepEqual(view.messages('ui/notifications/tool-input-partial'), []);
    await started.ended();
  });

  await t.test("A-30, S-07: a message waits for the user's click, and is labelled for user and model", async () => {
    const view = await stage.show();
    const count = model.requests.length;
    const sent = pending(view.request('ui/message', { role: 'user', content: eachKindOfContent('Order') }));
    await app.waitForText('Order in text');
    assert.equal(model.requests.length, count);
    await app.answer('Allow once');
    assert.deepEqual(await sent, {});

    const request = await model.request(count);
    const last = request.body.messages.at(-1);
    assert.equal(last.role, 'user');
    assert.match(JSON.stringify(last.content), new RegExp(`view of ${view.tool} \\(server shop\\), not typed by the user`));
    assertHasEachKind(request, 'Order');
    await app.waitForText(/Sent by .*shop/);
    await app.idle();

    const refused = pending(view.exchange('ui/message', { role: 'user', content: text('One block, not a list') }));
    await app.waitForText('One block, not a list');
    await app.answer('Deny');
    assert.equal((await refused).error.code, REFUSED);
    assert.equal(model.requests.length, count + 1);
  });

  await t.test('A-31, A-32, S-07: the last update reaches each later request, until the user removes its chip', async () => {
    const view = await stage.show();
    const count = model.requests.length;
    assert.deepEqual(await view.request('ui/update-model-context', { content: [text('Outdated choice')] }), {});
    await view.request('ui/update-model-context', { content: eachKindOfContent('Pear'), structuredContent: { ripe: true } });
    await app.click('button', `Context from ${view.tool}`);
    await app.waitForText('Pear in text');
    assert.equal(model.requests.length, count);

    for (const request of [await stage.say(), await stage.say()]) {
      assertHasEachKind(request, 'Pear');
      assert.match(request.text, /<untrusted-data[^>]*view of show\d+ \(server shop\)[^]*"ripe":true/);
      assert.equal(request.text.match(/Pear in text/g).length, 1);
      assert.doesNotMatch(request.text, /Outdated choice/);
    }
    await app.click('button', /^Remove/);
    await app.gone('button', /^Remove/);
    assert.doesNotMatch((await stage.say()).text, /Pear in text/);
  });

  await t.test('D-06: sampling is confirmed, sees nothing of the chat, and is capped', async () => {
    const view = await stage.show();
    const params = { messages: [{ role: 'user', content: text('Name a fruit') }], maxTokens: 1_000_000 };
    const count = model.requests.length;
    const answer = pending(view.request('sampling/createMessage', params));
    await app.waitForText('Name a fruit');
    model.script('Quince');
    await app.answer('Allow once');
    assert.deepEqual(await answer, { role: 'assistant', content: text('Quince'), model: model.name, stopReason: 'endTurn' });
    const { body, tools, text: sent } = model.requests[count];
    assert.deepEqual([sent.trim(), tools, body.max_tokens ?? body.max_completion_tokens], ['Name a fruit', [], 8192]);

    const withTools = { ...params, tools: [{ name: 'peel', inputSchema: { type: 'object' } }] };
    assert.equal((await view.exchange('sampling/createMessage', withTools)).error.code, INVALID_PARAMS);
    const refused = pending(view.exchange('sampling/createMessage', params));
    await app.answer('Deny');
    assert.equal((await refused).error.code, REFUSED);
    assert.equal(model.requests.length, count + 1);
  });

  const script = () => {
    const inputSchema = { type: 'object', properties: { row: { type: 'integer' } }, required: ['row'] };
    window.tools = [{ name: 'noop', description: 'Selects a row', inputSchema }];
    view.on('tools/list', () => ({ tools: window.tools }));
    view.on('tools/call', (params) => ({ content: [{ type: 'text', text: `Row ${params.arguments.row} is selected` }] }));
  };
  const provider = await stage.show({ page: { script, appCapabilities: { tools: { listChanged: true } } } });
  await provider.waitForMessage('tools/list');
  const providedIn = ({ tools }) => tools.filter((name) => name.startsWith('view'));
  const [alias] = providedIn(await stage.say());

  /** Gives what the model is told of its call. */
  async function modelCalls(name, args, answer) {
    const count = model.requests.length;
    await stage.say(call(name, args));
    await answer?.();
    const { results } = await model.request(count + 1);
    await app.idle();
    return results.at(-1);
  }

  await t.test("D-07, D-08: the model calls a view's tool, under a name of its own and after a confirmation", async () => {
    const offered = model.requests.at(-1).body.tools.map((tool) => tool.function);
    assert.match(offered.find(({ name }) => name === alias).description, /view of show\d+ \(server shop\).*Selects a row/);
    assert.equal(offered.find(({ name }) => name === 'noop').description, 'The noop tool');
    const result = await modelCalls(alias, { row: 4 }, async () => {
      await app.waitFor('button', /^Allow once/);
      assert.deepEqual(provider.messages('tools/call'), []);
      await app.answer('Allow once');
    });
    assert.match(result, /Row 4 is selected/);
    assert.deepEqual(server.calls('noop'), []);
    assert.ok((await stage.audit('noop')).some(({ kind, detail }) => kind === 'call' && detail.arguments.row === 4));
  });

  await t.test('D-07, D-08: arguments are checked, a changed list is followed, and 50 tools are the most', async () => {
    assert.match(await modelCalls(alias, { row: 'four' }), /integer/);
    assert.equal(provider.messages('tools/call').length, 1);
    await provider.evaluate(() => {
      for (let index = 0; index < 60; index++) window.tools.push({ name: `extra${index}`, inputSchema: { type: 'object' } });
      view.notify('notifications/tools/list_changed');
    });
    await until('a second listing', () => provider.messages('tools/list').length === 2);
    assert.equal(providedIn(await stage.say()).length, 50);
  });

  await t.test('D-07: the tools end with their view', async () => {
    await closeView(app);
    assert.doesNotMatch(await modelCalls(alias, { row: 5 }), /Row 5/);
    assert.deepEqual(providedIn(model.requests.at(-1)), []);
  });
});
