// Views built with the official SDKs, for ChatGPT, and with MCP-UI. Each is used through its buttons and read from its text.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { createUIResource } from '@mcp-ui/server';
import { listen, until } from '../support/index.js';
import { examplesOf } from '../support/manual.js';
import { chooseFromMenu, closeView, openStage, text } from './stage.js';

const SKYBRIDGE = 'text/html+skybridge';

/** Runs in the view: `say` adds a line, and `offer` a button that says how its action ended. */
function helpers() {
  const add = (tag, fields) => document.body.appendChild(Object.assign(document.createElement(tag), fields));
  window.say = (label, value) => add('p', { textContent: `${label}: ${typeof value === 'string' ? value : JSON.stringify(value)}` });
  window.offer = (label, act) => {
    const onclick = async () => window.say(label, await (async () => (await act()) ?? 'done')().catch((error) => `failed, ${error.message}`));
    document.querySelector('nav').append(Object.assign(document.createElement('button'), { textContent: label, onclick }));
  };
}

function page(title, script, { library = '', args = [] } = {}) {
  const run = `(${script})({ say, offer }, ...${JSON.stringify(args)})`;
  return `<!DOCTYPE html><html><head><title>${title}</title><style>p { margin: 0 }</style></head>
    <body><nav></nav><script>(${helpers})()</script><script type="module">${library};${run}</script></body></html>`;
}

/** The SDK's own bundle, which leaves its `App` on the window in place of exporting it. */
function sdk(name) {
  const source = readFileSync(new URL(import.meta.resolve(`${name}/app-with-deps`)), 'utf8');
  const [exports, local] = /export\s*\{[^}]*?([\w$]+) as App\b[^}]*\};?\s*$/.exec(source);
  return source.replace(exports, () => `window.App = ${local}`);
}

async function sdkView({ say, offer }, link) {
  const app = new window.App({ name: 'sdk view', version: '1' });
  const words = (text) => [{ type: 'text', text }];
  app.onerror = (error) => say('SDK error', error.message);
  app.ontoolinput = (input) => say('Input', input.arguments);
  app.ontoolresult = (result) => say('Result', result.structuredContent);
  app.onhostcontextchanged = ({ displayMode }) => displayMode && say('Mode', displayMode);
  app.onteardown = async () => (await app.callServerTool({ name: 'farewell' }), {});
  app.registerTool?.('peel', { description: 'Peels' }, () => ({ content: words('Peeled') }));
  await app.connect();
  say('Host', app.getHostVersion().name);
  say('State', app.getHostContext().viewState ?? 'none');
  offer('Call', async () => (await app.callServerTool({ name: 'price', arguments: { item: 'fig' } })).structuredContent);
  offer('Link', () => app.openLink({ url: link }));
  offer('Context', () => app.updateModelContext({ content: words('A fig is selected') }));
  offer('Message', () => app.sendMessage({ role: 'user', content: words('Buy the fig') }));
  offer('Float', () => app.requestDisplayMode({ mode: 'pip' }));
  offer('Read', async () => (await app.readServerResource({ uri: 'shop://stock' })).contents[0].text);
  offer('Sample', async () => {
    const messages = [{ role: 'user', content: words('Name a fruit')[0] }];
    return (await app.createSamplingMessage({ messages, maxTokens: 9 })).content.text;
  });
  offer('Save', () => app.setViewState({ basket: 1 }));
}

function openAiView({ say, offer }, link) {
  const { openai } = window;
  say('At start', [openai.toolInput, openai.toolOutput, openai.toolResponseMetadata, openai.widgetState, openai.theme]);
  addEventListener('openai:set_globals', ({ detail }) => detail.globals.displayMode && say('Mode', openai.displayMode));
  offer('Call', async () => (await openai.callTool('price', { item: 'fig' })).structuredContent);
  offer('Private', () => openai.callTool('guarded'));
  offer('Link', () => openai.openExternal({ href: link }));
  offer('Save', () => openai.setWidgetState({ modelContent: 'A fig is selected', privateContent: 'private-tab' }));
  offer('Message', () => openai.sendFollowUpMessage({ prompt: 'Buy the fig' }));
  offer('Float', () => openai.requestDisplayMode({ mode: 'pip' }));
  offer('Fetch', async () => (await fetch(link)).text());
  offer('Grow', () => openai.notifyIntrinsicHeight(333));
  offer('Leave', () => openai.requestClose());
  offer('Upload', () => openai.uploadFile(new File([], 'a.txt')));
}

function mcpUiView({ say, offer }, link) {
  const waiting = new Map();
  addEventListener('message', ({ data: { type, messageId, payload } }) => {
    if (type === 'ui-lifecycle-iframe-render-data') say('Data', [payload.renderData.toolInput, payload.renderData.greeting]);
    if (type === 'ui-message-response') waiting.get(messageId ?? payload.messageId)?.(payload);
  });
  async function send(type, payload) {
    const { response, error } = await new Promise((resolve) => {
      waiting.set(type, resolve);
      parent.postMessage({ type, messageId: type, payload }, '*');
    });
    if (error) throw error;
    return response?.structuredContent;
  }
  parent.postMessage({ type: 'ui-lifecycle-iframe-ready' }, '*');
  offer('Call', () => send('tool', { toolName: 'price', params: { item: 'fig' } }));
  offer('Link', () => send('link', { url: link }));
  offer('Message', () => send('prompt', { prompt: 'Buy the fig' }));
  offer('Grow', () => parent.postMessage({ type: 'ui-size-change', payload: { height: 333 } }, '*'));
  offer('Notify', () => send('notify', { message: 'Looked at a fig' }));
  offer('Intent', () => send('intent', { intent: 'create-task' }));
}

test('other SDKs and dialects', async (t) => {
  const tools = {
    price: { handler: ({ item }) => ({ content: [text('4')], structuredContent: { [item]: 4 } }) },
    guarded: { _meta: { 'openai/widgetAccessible': false } },
    farewell: {},
  };
  const policy = { toml: 'fallback = "allow"\n[[rule]]\naction = "local_code"\ndecision = "ask"' };
  const stage = await openStage(t, { policy, definition: { tools, resources: { 'shop://stock': '3 pears' }, era: 'modern' } });
  const { app, server, model } = stage;
  const site = await listen(t);
  const result = { content: [text('Two pears')], structuredContent: { pears: 2 }, _meta: { shelf: 9 } };

  /** Has the model call a tool, and gives ways to use the view with this title. */
  async function open(title, options) {
    const started = await stage.start({ args: { item: 'pear' }, ...options, tool: { handler: () => result, ...options.tool } });
    await started.ended();
    const scope = app.view(title);
    async function press(label, outcome) {
      await scope.click('button', label);
      await scope.waitForText(`${label}: ${outcome}`);
    }
    async function sendsMessage(outcome) {
      const count = model.requests.length;
      await press('Message', outcome);
      const request = await model.request(count);
      assert.match(request.text, /not typed by the user\.\]\nBuy the fig/);
      await app.idle();
      return request;
    }
    async function opensLink(outcome) {
      await press('Link', outcome);
      await until('the link to open', () => app.opened().at(-1) === linkOf(title));
    }
    return { scope, press, sendsMessage, opensLink };
  }
  const linkOf = (title) => `${site.origin}/${encodeURIComponent(title)}`;
  const pageOf = (title, script, library) => page(title, script, { library, args: [linkOf(title)] });
  const untilHeight = (scope, fits) => until('the height', async () => fits((await scope.surface()).rect.height));

  const notices = app.within(['list', 'group'], 'Notices');
  const assertNoNotice = async () => assert.deepEqual([await notices.text(), await app.find('button', 'Allow local code')], ['', undefined]);

  async function useSdk(name) {
    const view = await open(name, { page: pageOf(name, sdkView, sdk(name)) });
    const { scope, press } = view;
    for (const line of ['Host: Vitrine', 'Input: {"item":"pear"}', 'Result: {"pears":2}']) await scope.waitForText(line);
    await untilHeight(scope, (height) => height < 200);
    await press('Call', '{"fig":4}');
    await view.opensLink('{}');
    await press('Context', '{}');
    const request = await view.sendsMessage('{}');
    assert.match(request.text, /A fig is selected/);
    await press('Float', '{"mode":"pip"}');
    await scope.waitForText('Mode: pip');
    assert.doesNotMatch(await scope.text(), /SDK error/);
    await assertNoNotice();
    return { ...view, request };
  }

  await t.test('V-10: no SDK, as in the example of the manual', async () => {
    const { scope } = await open('Hello', { page: examplesOf('docs/writing-apps.md', 'html')[0] });
    await scope.waitForText('Two pears');
    await untilHeight(scope, (height) => height === 60);
    await assertNoNotice();
  });

  await t.test('V-10: ext-apps 1.0', async () => {
    await useSdk('ext-apps-1');
    await closeView(app);
    await server.waitForCall('farewell');
  });

  await t.test('V-10: ext-apps 2.2, with resources, sampling, view state and a tool of its own', async () => {
    const { scope, press, request } = await useSdk('ext-apps-2');
    assert.ok(request.tools.some((name) => name.endsWith('peel')));
    await press('Read', '3 pears');
    model.script('Quince');
    await press('Sample', 'Quince');
    await press('Save', '{}');
    const farewells = server.calls('farewell').length;
    await chooseFromMenu(app, 'Reload');
    await server.waitForCall('farewell', farewells);
    await scope.waitForText('State: {"basket":1}');
  });

  await t.test('V-11: `window.openai`, with its metadata, its state and an unsupported method', async () => {
    const uri = 'ui://widget/shop.html';
    const _meta = { 'openai/widgetCSP': { connect_domains: [site.origin], resource_domains: [] } };
    const { scope, press, opensLink, sendsMessage } = await open('ChatGPT', {
      tool: { view: undefined, _meta: { 'openai/outputTemplate': uri } },
      resources: { [uri]: { mimeType: SKYBRIDGE, text: pageOf('ChatGPT', openAiView), _meta } },
    });
    await scope.waitForText('At start: [{"item":"pear"},{"pears":2},{"shelf":9},null,"light"]');
    await untilHeight(scope, (height) => height < 200);
    await press('Call', '{"fig":4}');
    await press('Private', 'failed');
    assert.deepEqual(server.calls('guarded'), []);
    await press('Fetch', 'ok');
    await opensLink('done');
    await press('Save', 'done');
    const { text: sent } = await sendsMessage('done');
    assert.deepEqual([/A fig is selected/.test(sent), /private-tab/.test(sent)], [true, false]);
    await assertNoNotice();

    await chooseFromMenu(app, 'Reload');
    await scope.waitForText('"privateContent":"private-tab"');
    await press('Upload', 'failed, window.openai.uploadFile is not supported');
    await notices.waitForText(/window\.openai\.uploadFile/);
    await press('Grow', 'done');
    await untilHeight(scope, (height) => height === 333);
    await press('Float', '{"mode":"pip"}');
    await scope.waitForText('Mode: pip');
    await scope.click('button', 'Leave');
    await app.waitForText('This view is closed.');
  });

  await t.test('V-11: a standard view has no `window.openai`', async () => {
    assert.equal(await (await stage.show()).evaluate(() => 'openai' in window), false);
  });

  const mcpUi = (title, options) =>
    createUIResource({
      uri: `ui://shop/${encodeURIComponent(title)}`,
      content: { type: 'rawHtml', htmlString: pageOf(title, mcpUiView) },
      encoding: 'text',
      ...options,
    });
  const inResult = (block) => ({ tool: { view: undefined, handler: () => ({ content: [text('Two pears'), block] }) } });

  await t.test('V-12: HTML from `@mcp-ui/server` in a result, with an unsupported message', async () => {
    const uiMetadata = { 'initial-render-data': { greeting: 'Hello' }, 'preferred-frame-size': ['100%', '180px'] };
    const { scope, press, opensLink, sendsMessage } = await open('MCP-UI', inResult(await mcpUi('MCP-UI', { encoding: 'blob', uiMetadata })));
    await scope.waitForText('Data: [{"item":"pear"},"Hello"]');
    await untilHeight(scope, (height) => height === 180);
    await press('Grow', 'done');
    await untilHeight(scope, (height) => height === 333);
    await press('Call', '{"fig":4}');
    await opensLink('done');
    assert.doesNotMatch((await sendsMessage('done')).text, /<script|PCFET0NUWVBF/);
    await assertNoNotice();
    await press('Notify', 'done');
    await press('Intent', 'failed');
    await notices.waitForText(/intent/);
  });

  await t.test("V-12: the same page behind that library's adapters for MCP Apps and for ChatGPT", async () => {
    for (const adapter of ['mcpApps', 'appsSdk']) {
      const block = await mcpUi(adapter, { adapters: { [adapter]: { enabled: true } } });
      const { scope, press } = await open(adapter, { page: block.resource.text, mimeType: block.resource.mimeType });
      await scope.waitForText('Data: [{"item":"pear"},null]');
      await press('Call', '{"fig":4}');
      await assertNoNotice();
    }
  });

  await t.test('V-12: a page with an adapter, in a result', async () => {
    for (const adapter of ['mcpApps', 'appsSdk']) {
      const title = `${adapter} in a result`;
      const { scope, press } = await open(title, inResult(await mcpUi(title, { adapters: { [adapter]: { enabled: true } } })));
      await scope.waitForText('Data: [{"item":"pear"},null]');
      const calls = server.calls('price').length;
      await press('Call', '{"fig":4}');
      assert.equal(server.calls('price').length, calls + 1);
    }
  });

  await t.test('V-12: external pages and remote DOM say that they are not supported', async () => {
    const external = await mcpUi('external', { content: { type: 'externalUrl', iframeUrl: `${site.origin}/external` } });
    const withType = (mimeType) => ({ ...external, resource: { ...external.resource, mimeType } });
    for (const [block, feature] of [
      [external, /external page/],
      [withType('text/uri-list'), /external page/],
      [withType('application/vnd.mcp-ui.remote-dom+javascript; framework=react'), /remote DOM/],
    ]) {
      await open('none', inResult(block));
      await app.waitForText(feature);
    }
    assert.deepEqual(site.requests.filter(({ url }) => url === '/external'), []);
  });
});
