// It looks for servers on the usual ports, so it has a network of its own.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { call, cut, fixtureServer, hold, httpError, launch, scriptedModel, thought } from '../support/index.js';
import { serve } from '../support/loopback.js';
import { isolatedTest } from './connecting/isolated.js';

const KEY = 'key-of-the-environment';

isolatedTest('models, and the tools that they are offered', async (t) => {
  const tools = Object.fromEntries(Array.from({ length: 1000 }, (_, index) => [`shelf_${index}`, { description: `Lists shelf ${index}` }]));
  const servers = { store: await fixtureServer(t, { tools }), till: await fixtureServer(t, { tools: { pay: {}, refund: {} } }) };
  const hosted = await scriptedModel(t, [], { name: 'large' });
  const env = { AZURE_OPENAI_API_KEY: KEY, OTHER_KEY: 'another-key', ENDPOINT: hosted.entry.baseUrl };
  const app = await launch(t, { servers, policy: 'permissive', env });
  const dialog = app.within('dialog');
  let local;

  async function turn(model, ...replies) {
    const first = model.requests.length;
    model.script(...replies);
    await app.send('Go on');
    const request = await model.request(first);
    await app.idle();
    return request;
  }

  await t.test('a key in the environment is found and used, and never shown or stored', async () => {
    await app.click('button', 'Add a provider');
    await dialog.waitFor('radio', 'Azure OpenAI', { checked: true });
    assert.doesNotMatch(await dialog.waitForText('AZURE_OPENAI_API_KEY is set'), new RegExp(KEY));
    await dialog.fill('textbox', 'Address', '${env:ENDPOINT}');
    await app.press('Return');
    await dialog.click('option', 'large');
    await app.gone('dialog');
    assert.equal((await turn(hosted, 'Hello.')).headers.authorization, `Bearer ${KEY}`);
    assert.doesNotMatch(readFileSync(app.settingsFile, 'utf8'), new RegExp(KEY));
  });

  await t.test('a local server is found, and takes over in mid-chat', async () => {
    await app.click('button', 'Model: azure/large');
    await dialog.click('button', 'Add a provider');
    await dialog.click('button', 'Find a local server');
    await dialog.waitForText('None answered.');
    local = await scriptedModel(t, [], { name: 'small', port: 1234 });
    const webSite = createServer((_, response) => response.end('<p>No model here</p>'));
    await serve(t, webSite, 8080);
    await dialog.click('button', 'Find a local server');
    await dialog.waitForText('Found one.');
    await dialog.click('button', 'Use LM Studio');
    await dialog.click('option', 'small');
    await app.waitFor('button', 'Model: lm-studio/small');
    const request = await turn(local, 'Here too.');
    assert.match(request.text, /Hello\./);
    assert.equal(request.headers.authorization, undefined);
  });

  await t.test('reasoning is folded, and streams once it is opened', async () => {
    const pause = hold();
    local.script([thought('First this.'), pause, thought(' Then that.'), 'So: yes.']);
    await app.send('Think');
    await app.waitFor('button', 'Reasoning', { expanded: false });
    assert.doesNotMatch(await app.text(), /First this/);
    await app.click('button', 'Reasoning');
    await app.waitForText('First this.');
    pause.release();
    await app.waitForText(/First this\. Then that\.\nSo: yes\./);
    await app.idle();
  });

  await t.test('among a thousand tools the model searches, and the tokens of the turn add up', async () => {
    const request = await turn(local, call('search_tools', { query: 'refund' }), call('refund'), 'Refunded.');
    assert.deepEqual(request.tools, ['search_tools']);
    await app.waitFor('button', /^Search for tools refund/);
    await app.waitForText('small · 30 tokens in, 15 out');
  });

  await t.test('servers and tools are switched for one chat', async () => {
    await app.click('button', 'Tools in this chat');
    await dialog.waitForText('1,002 of 1,002 tools on');
    await dialog.fill('textbox', 'Search tools', 'refund');
    await dialog.click('switch', 'refund');
    await dialog.fill('textbox', 'Search tools', 'shelf');
    await dialog.click('button', 'Switch all 1,000 off');
    await dialog.fill('textbox', 'Search tools', 'shelf_999');
    await dialog.click('switch', 'shelf_999');
    await dialog.click('button', 'Close');
    await app.waitFor('button', 'Tools in this chat 2/1,002');
    assert.deepEqual((await turn(local)).tools, ['shelf_999', 'pay']);
  });

  await t.test('a new chat has the default model, and can be switched before it begins', async () => {
    await app.press('ctrl+n');
    await app.waitFor('button', 'Model: azure/large');
    await app.click('button', 'Tools in this chat');
    await dialog.click('switch', 'Server store');
    await dialog.click('button', 'Close');
    assert.deepEqual((await turn(hosted, 'Noted.')).tools, ['pay', 'refund']);
    await app.waitFor('button', 'Tools in this chat 2/1,002');
  });

  await t.test('a reply that breaks off in a call is kept and runs nothing, and a refused key is replaced', async () => {
    await turn(hosted, ['I will pay', call('pay', ['{"sum":']), cut]);
    await app.waitForText(/I will pay[^]*The connection broke/);
    await app.waitFor('button', 'Retry');
    assert.deepEqual(servers.till.calls('pay'), []);
    hosted.script(httpError(401, 'Incorrect API key'), 'Paid nothing.');
    await app.click('button', 'Retry');
    await app.waitForText(/The API key was refused[^]*Incorrect API key/);
    await app.click('button', 'Edit provider');
    await dialog.fill('textbox', 'API key', '${env:OTHER_KEY}');
    await app.press('Return');
    await app.gone('dialog');
    await app.click('button', 'Retry');
    await app.waitForText('Paid nothing.');
    assert.equal(hosted.requests.at(-1).headers.authorization, 'Bearer another-key');
    assert.match(readFileSync(app.settingsFile, 'utf8'), /"\$\{env:ENDPOINT\}"/);
    await app.idle();
  });

  await t.test('a summary shows where it was made', async () => {
    await turn(hosted, httpError(400, 'The prompt is too long'), 'They spoke of paying.', 'Shorter now.');
    await app.click('button', 'The messages above were summarised for the model');
    await app.waitForText(/They spoke of paying\.[^]*Shorter now\./);
  });
});
