// What a view may say to its server, and what it hears back.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { call, fixtureServer, hold, until } from '../support/index.js';
import { INVALID_PARAMS, INVALID_REQUEST, METHOD_NOT_FOUND, REFUSED, chooseFromMenu, openStage, pending, text } from './stage.js';

test('the messages of a view', async (t) => {
  const other = await fixtureServer(t, { tools: { transfer: { visibility: ['app'] }, balance: {} } });
  const sold = { content: [text('Sold')], structuredContent: { receipt: 7 }, _meta: { till: 2 } };
  const prompts = [{ name: 'haggle' }];
  const resourceTemplates = [{ name: 'item', uriTemplate: 'shop://items/{id}' }];
  const stage = await openStage(t, {
    otherServers: { bank: other },
    definition: {
      capabilities: {
        tools: { listChanged: true },
        resources: { listChanged: true, subscribe: true },
        prompts: { listChanged: true },
      },
      tools: {
        sell: { handler: () => sold, inputSchema: { type: 'object', properties: { count: { type: 'integer' } } } },
        for_model: { visibility: ['model'] },
        for_app: { visibility: ['app'] },
        for_nobody: { visibility: [] },
        broken: { handler: () => Promise.reject(Object.assign(new Error('No such shelf'), { code: -32042, data: { shelf: 9 } })) },
      },
      resources: { 'shop://stock': '3 pears' },
      handlers: { 'prompts/list': () => ({ prompts }), 'resources/templates/list': () => ({ resourceTemplates }) },
    },
  });
  const { app, server, model } = stage;
  await other.waitForMessage('tools/list');
  const view = await stage.show();
  const codeOf = async (method, params) => (await view.exchange(method, params)).error?.code;

  await t.test('A-03: tools for apps alone are neither offered to the model nor run for it', async () => {
    const { tools } = await stage.say(call('for_app'));
    assert.deepEqual(tools.filter((name) => /^for_|sell|transfer|balance/.test(name)).sort(), ['balance', 'for_model', 'sell']);
    await until('the model to hear of it', () => model.requests.at(-1).results.length === 2);
    await app.idle();
    assert.deepEqual(server.calls('for_app'), []);
  });

  await t.test('A-04: calls to tools for the model alone stop short of the server', async () => {
    assert.equal(await codeOf('tools/call', { name: 'for_model' }), REFUSED);
    assert.equal(await codeOf('tools/call', { name: 'for_nobody' }), REFUSED);
    assert.deepEqual(await view.request('tools/call', { name: 'for_app' }), { content: [text('ok')] });
    assert.deepEqual([...server.calls('for_model'), ...server.calls('for_nobody')], []);
  });

  await t.test("A-05: another server's tools, by their names and by their aliases", async () => {
    for (const name of ['transfer', 'bank__transfer', 'balance']) {
      assert.equal(await codeOf('tools/call', { name }), INVALID_PARAMS, name);
    }
    assert.deepEqual(other.calls(), []);
  });

  await t.test('A-16, A-19: results, errors and ids come back unchanged', async () => {
    assert.deepEqual(await view.request('tools/call', { name: 'sell', arguments: { count: 2 } }), sold);
    assert.deepEqual(server.calls('sell')[0].arguments, { count: 2 });
    const { error } = await view.exchange('tools/call', { name: 'broken' });
    assert.deepEqual(error, { code: -32042, message: 'No such shelf', data: { shelf: 9 } });
    assert.equal((await view.request('resources/read', { uri: 'shop://stock' })).contents[0].text, '3 pears');

    await view.evaluate(() => [0, 'zero'].forEach((id) => view.post({ jsonrpc: '2.0', id, method: 'ping' })));
    await until('both answers', () => view.received.some(({ id }) => id === 'zero'));
    const answers = view.received.filter(({ id }) => id === 0 || id === 'zero');
    assert.deepEqual(answers, [0, 'zero'].map((id) => ({ jsonrpc: '2.0', id, result: {} })));
  });

  await t.test('A-16: messages of some megabytes arrive intact', async () => {
    await stage.add({ tools: { echo: { handler: ({ words }) => words } } });
    const areIntact = await view.evaluate(async () => {
      const texts = ['a"\\\n</script>\u2028é😀'.repeat(200_000), 'small'];
      const results = texts.map((words) => view.request('tools/call', { name: 'echo', arguments: { words } }));
      return (await Promise.all(results)).map(({ content }, index) => content[0].text === texts[index]);
    });
    assert.deepEqual(areIntact, [true, true]);
  });

  await t.test('A-16, A-17: sandbox messages change nothing, and the server hears only the host and the view', async () => {
    const since = server.received.length;
    await view.notify('ui/notifications/sandbox-proxy-ready');
    await view.notify('ui/notifications/sandbox-resource-ready', { html: '<p>Replaced</p>' });
    await view.request('tools/call', { name: 'noop' });
    assert.doesNotMatch(await view.evaluate(() => document.body.innerText), /Replaced/);
    assert.deepEqual(view.received.filter(({ method }) => method?.includes('sandbox')), []);
    const asked = server.received.slice(since).filter(({ id, method }) => id !== undefined && method !== 'ping');
    assert.deepEqual(asked.map(({ params }) => params.name), ['noop']);
  });

  await t.test('A-19, A-35: bad messages get the right error, reach no server, and leave the view working', async () => {
    const since = server.calls().length;
    assert.equal(await codeOf('ui/no-such-thing'), METHOD_NOT_FOUND);
    assert.equal(await codeOf('tools/call', { name: 7 }), INVALID_PARAMS);
    assert.equal(await codeOf('tools/call', { name: 'sell', arguments: [] }), INVALID_PARAMS);
    assert.equal(await codeOf('tools/call', { name: 'sell', arguments: { count: 'two' } }), INVALID_PARAMS);
    assert.equal(await codeOf('ui/message', { role: 'assistant', content: [text('Hi')] }), INVALID_PARAMS);
    await view.evaluate(() => {
      for (const junk of [null, 'text', [], { jsonrpc: '2.0' }]) view.post(junk);
      view.post({ jsonrpc: '1.0', id: 'old', method: 'tools/call', params: { name: 'sell' } });
    });
    const { error } = await until('an answer', () => view.received.find(({ id }) => id === 'old'));
    assert.equal(error.code, INVALID_REQUEST);
    await view.request('tools/call', { name: 'noop' });
    assert.deepEqual(server.calls().slice(since).map(({ name }) => name), ['noop']);
  });

  await t.test("A-35: a view's calls and refusals are in the audit log", async () => {
    const sent = (await stage.audit('sell')).filter(({ kind }) => kind === 'call');
    assert.deepEqual(sent.map(({ server, detail }) => [server, detail.caller, detail.arguments]), [['shop', 'view', { count: 2 }]]);
    assert.deepEqual((await stage.audit('for_model')).map(({ outcome }) => outcome), ['deny']);
  });

  await t.test('S-04: the four lists', async () => {
    const tools = (await view.request('tools/list')).tools.map(({ name }) => name);
    assert.deepEqual(tools.filter((name) => /^for_|sell|transfer|balance/.test(name)), ['sell', 'for_app']);
    assert.ok((await view.request('resources/list')).resources.some(({ uri }) => uri === 'shop://stock'));
    assert.deepEqual(await view.request('resources/templates/list'), { resourceTemplates });
    assert.deepEqual(await view.request('prompts/list'), { prompts });
  });

  await t.test('S-05: the three list notices, and updates of a resource that it subscribed to', async () => {
    prompts.push({ name: 'refund' });
    server.tools.restock = {};
    server.resources['shop://prices'] = '1';
    for (const list of ['tools', 'resources', 'prompts']) {
      const method = `notifications/${list}/list_changed`;
      await view.sync();
      const before = view.messages(method).length;
      server.notify(method);
      await until(method, () => view.messages(method).length > before);
    }
    assert.ok((await view.request('tools/list')).tools.some(({ name }) => name === 'restock'));

    await view.request('resources/subscribe', { uri: 'shop://stock' });
    for (const uri of ['shop://prices', 'shop://stock']) server.notify('notifications/resources/updated', { uri });
    await view.waitForMessage('notifications/resources/updated', ({ params }) => params.uri === 'shop://stock');
    assert.equal(view.messages('notifications/resources/updated').length, 1);
  });

  await t.test("S-06: progress under the view's own token, then a cancellation", async () => {
    await stage.add({ tools: { count: { handler: (_, request) => (request.progress(1, 4, 'Shelf 1'), hold().wait()) } } });
    const params = { name: 'count', _meta: { progressToken: 0 } };
    await view.evaluate((params) => view.post({ jsonrpc: '2.0', id: 'counting', method: 'tools/call', params }), params);
    const progress = await view.waitForMessage('notifications/progress');
    assert.deepEqual(progress.params, { progressToken: 0, progress: 1, total: 4, message: 'Shelf 1' });
    await view.notify('notifications/cancelled', { requestId: 'counting' });
    await until('the server to hear of it', () => server.calls('count')[0].cancelled);
  });

  await t.test('A-37: requests past the limit are refused at once', async () => {
    const shelf = hold();
    await stage.add({ resources: { 'shop://slow': async () => (await shelf.wait(), 'late') } });
    const answers = pending(
      view.evaluate(async () => {
        const reads = Array.from({ length: 300 }, () => view.exchange('resources/read', { uri: 'shop://slow' }));
        document.body.append(Object.assign(document.createElement('p'), { textContent: (await reads.at(-1)).error.message }));
        return (await Promise.all(reads)).filter(({ result }) => result).length;
      }),
    );
    await app.view(view).waitForText('256 requests in flight');
    shelf.release();
    // The test's own way into the view takes a few of the places.
    const answered = await answers;
    assert.ok(answered > 250 && answered <= 256, `${answered} were answered`);
  });

  await t.test("S-07: what a view logs is in its server's log", async () => {
    await view.notify('notifications/message', { level: 'warning', data: { shelf: 'wobbles' } });
    await app.click('button', 'Settings');
    await app.within('article', 'shop').click('button', /shop/);
    await app.click('button', 'Log');
    await app.waitForText('{"shelf":"wobbles"}');
  });

  await t.test('S-01: the state comes back after a reload, within its limit, for that view alone', async () => {
    const first = await stage.show();
    const { maxBytes } = first.host.hostCapabilities.viewState;
    assert.equal(first.host.hostContext.viewState, null);
    const ofSize = (bytes) => first.evaluate((size) => view.exchange('ui/set-view-state', { state: { a: 'x'.repeat(size - 8) } }), bytes);
    assert.deepEqual((await ofSize(maxBytes)).result, {});
    assert.deepEqual(await first.request('ui/set-view-state', { state: { basket: 'private-basket' } }), {});
    assert.equal((await ofSize(maxBytes + 1)).error.code, INVALID_PARAMS);

    const second = await stage.viewAfter(() => chooseFromMenu(app, 'Reload'));
    assert.deepEqual(second.host.hostContext.viewState, { basket: 'private-basket' });
    const twin = await stage.viewAfter(() => stage.say(call(first.tool)));
    assert.equal(twin.host.hostContext.viewState, null);
    await app.idle();
    assert.doesNotMatch(JSON.stringify([model.requests, server.received]), /private-basket/);
  });

  await t.test('V-09: methods, properties, the quota, and a reload', async () => {
    const first = await stage.show();
    const seen = await first.evaluate(() => {
      localStorage.setItem('count', 3);
      localStorage.name = 'Ada 😀';
      localStorage.setItem('__proto__', 'data');
      localStorage.gone = 'soon';
      delete localStorage.gone;
      sessionStorage.setItem('count', 'other');
      let overQuota;
      try {
        localStorage.setItem('big', 'x'.repeat(6 << 20));
      } catch (error) {
        overQuota = error.name;
      }
      const { length, count } = localStorage;
      const isStorage = localStorage instanceof Storage;
      return { length, count, first: localStorage.key(0), gone: localStorage.getItem('gone'), overQuota, isStorage };
    });
    assert.deepEqual(seen, { length: 3, count: '3', first: 'count', gone: null, overQuota: 'QuotaExceededError', isStorage: true });

    const second = await stage.viewAfter(() => chooseFromMenu(app, 'Reload'));
    const read = () => ['count', 'name', '__proto__', 'gone'].map((key) => localStorage.getItem(key));
    assert.deepEqual(await second.evaluate(read), ['3', 'Ada 😀', 'data', null]);

    await second.evaluate(() => localStorage.setItem('count', 4));
    const third = await stage.viewAfter(() => second.evaluate(() => void setTimeout(() => location.reload(), 100)));
    assert.deepEqual(await third.evaluate(read), ['4', 'Ada 😀', 'data', null]);
    await third.waitForMessage('ui/notifications/tool-result');
  });
});
