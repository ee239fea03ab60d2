import assert from 'node:assert/strict';
import { join } from 'node:path';
import { launch, officialServer, scriptedModel, until } from '../support/index.js';
import { start, stop } from '../support/processes.js';
import { atEnd } from '../support/waiting.js';
import { isolatedTest } from './connecting/isolated.js';
import { card, enter, fillForm, newChat, openServers, pick, runTool } from './connecting/steps.js';

const stdio = officialServer('everything');
const PAGE = 'http://127.0.0.1:9/pay';

async function listening(t, transport, port, path) {
  const child = start(stdio.command, [stdio.args[0], transport], { env: { PATH: process.env.PATH, PORT: port } });
  atEnd(t, () => stop(child));
  await until(`server-everything to listen on ${port}`, () => child.output.stderr.includes(`port ${port}`));
  return { url: `http://127.0.0.1:${port}/${path}` };
}

/** Each starts in a new chat. */
const FEATURES = {
  async 'a form for a tool'({ run }) {
    await (await run('get-sum', { a: '2', b: '3.5' })).waitForText('is 5.5');
  },

  async 'a progress bar, and Stop'({ app, run }) {
    const call = await run('trigger-long-running-operation', { duration: '600', steps: '6000' });
    await call.waitFor('progressbar');
    await call.waitForText(/\d+ of 6,000/);
    await app.click('button', 'Stop');
    await call.waitForText(/Cancelled|Outcome unknown/);
    await call.gone('progressbar');
  },

  async 'form elicitation'({ app, run }) {
    const call = await run('trigger-elicitation-request');
    await fillForm(app, app.within('alertdialog'), { String: 'Ada', Boolean: ['Yes'], Salmon: true });
    await app.answer('Allow and send');
    const result = await call.waitForText('Name: Ada');
    for (const part of ['Agreed to terms: true', 'Favorite Integer: 42', 'fish-2']) assert.ok(result.includes(part));
  },

  async 'URL elicitation'({ app, run }) {
    const before = app.opened().length;
    const call = await run('trigger-url-elicitation', { url: PAGE });
    await app.within('alertdialog').waitForText(PAGE);
    assert.equal(app.opened().length, before);
    await app.answer('Allow and open');
    await call.waitForText('User completed');
    assert.equal(await until('the page to open', () => app.opened()[before]), PAGE);
  },

  async 'a page to visit first, and then the advice to try again'({ app, run }) {
    const call = await run('trigger-url-elicitation', { url: PAGE, errorPath: true });
    await app.answer('Allow and open');
    await call.waitForText('then try again');
  },

  async sampling({ app, model, run }) {
    const before = model.requests.length;
    model.script('A borrowed answer');
    const call = await run('trigger-sampling-request', { prompt: 'Name a tea' });
    await app.within('alertdialog').waitForText('Name a tea');
    assert.equal(model.requests.length, before);
    await app.answer('Allow once');
    await call.waitForText('A borrowed answer');
  },

  async 'a task that needs input'({ app, run }) {
    const call = await run('simulate-research-query', { topic: 'python', ambiguous: true });
    await app.waitFor('alertdialog');
    await app.press('ctrl+j');
    await fillForm(app, app.within('alertdialog'), { Clarification: ['Monty'] });
    await app.answer('Allow and send');
    await call.waitForText('Research Report: python (comedy)');
  },

  async 'questions asked as tasks'({ app, model, run }) {
    const form = await run('trigger-elicitation-request-async');
    await fillForm(app, app.within('alertdialog'), { 'Your Name': 'Grace' });
    await app.answer('Allow and send');
    await form.waitForText('Name: Grace');
    model.script('A later answer');
    const sample = await run('trigger-sampling-request-async', { prompt: 'Again' });
    await app.answer('Allow once');
    await sample.waitForText('A later answer');
  },

  async 'a prompt, with completion that depends on an earlier argument'({ app, server, nextRequest }) {
    await pick(app, `/${server}/completable-prompt`, 'completable-prompt');
    const form = app.within('dialog');
    await enter(form, 'department', 'Sa');
    await form.gone('option', 'Engineering');
    await form.click('option', 'Sales');
    await form.click('combobox', 'name');
    await form.click('option', 'Eve');
    await form.click('button', 'Send prompt');
    assert.match(await nextRequest(), /promote Eve to the head of the Sales team/);
  },

  async 'a resource and a template as attachments, and instructions'({ app, server, nextRequest }) {
    await pick(app, `@${server}/architecture`, 'architecture.md');
    await pick(app, `@${server}/Dynamic`, 'Dynamic Text Resource');
    await app.within('dialog').fill('combobox', 'resourceId', '7');
    await app.press('Return');
    await app.gone('dialog');
    await app.send('Read these');
    const text = await nextRequest();
    for (const part of [/Architecture/, /Resource 7: This is a plaintext/, /Server Instructions/]) {
      assert.match(text, part);
    }
  },

  async 'roots, an image and an embedded resource'({ app, run }) {
    await (await run('get-roots-list')).waitForText(`file://${join(app.home, 'notes')}`);
    const image = await (await run('get-tiny-image')).waitFor('img', 'Image');
    await until('the image to be decoded', async () => (await image.rect()).height >= 20);
    await (await run('get-resource-reference', { resourceId: '3' })).waitForText('Resource 3: This is a plaintext');
  },

  async 'a link to a new resource, which joins the list'({ app, server, run, nextRequest }) {
    const call = await run('gzip-file-as-resource', { name: 'hello.gz', data: 'data:,hello' });
    await call.click('button', 'Attach');
    await app.waitFor('button', 'Remove hello.gz');
    await pick(app, `@${server}/hello`, 'hello.gz');
    await app.send('What is this?');
    assert.match(await nextRequest(), /demo:\/\/resource\/session\/hello\.gz/);
  },

  async 'the inspector’s timeline'({ app, server, run }) {
    const panel = app.within('region', 'Inspector');
    await app.press('ctrl+shift+i');
    await panel.fill('*', 'Filter traffic', 'tools/call');
    await (await run('get-sum', { a: '1', b: '2' })).waitForText('is 3');
    await panel.waitFor('button', `tools/call to the server ${server}`);
    await panel.click('button', `tools/call (answer) from the server ${server}`);
    await panel.waitForText('The sum of 1 and 2 is 3');
    await app.press('ctrl+shift+i');
    await app.gone('region', 'Inspector');
  },

  async 'log messages'({ app, server, run }) {
    await (await run('toggle-simulated-logging')).waitForText('Started');
    await openServers(app);
    const details = card(app, server);
    await details.click('button', `Details of ${server}`);
    await details.click('button', 'Tools');
    await details.click('button', 'Instructions');
    await details.waitForText('Server Instructions');
    await details.click('button', 'Log');
    await details.waitForText(/level.message/i);
  },
};

/** One of each kind of traffic. With VITRINE_TEST_ALL set, the remote transports get every feature, as stdio does. */
const OVER_EVERY_TRANSPORT = /progress bar|form elicitation|^sampling|a prompt|a link|timeline/;
const isWanted = (server, name) =>
  server === 'stdio' || process.env.VITRINE_TEST_ALL || OVER_EVERY_TRANSPORT.test(name);

isolatedTest('server-everything is usable from the window', async (t) => {
  const model = await scriptedModel(t);
  const [http, sse] = await Promise.all([listening(t, 'streamableHttp', 3001, 'mcp'), listening(t, 'sse', 3002, 'sse')]);
  const entries = Object.entries({ stdio, http, sse });
  const servers = Object.fromEntries(entries.map(([name, entry]) => [name, { ...entry, roots: ['~/notes'] }]));
  const app = await launch(t, { servers, model });
  await app.waitForText('3 servers connected');

  // A question left open by a failure would fail the rest too, each after a long wait.
  let isSound = true;
  for (const server of Object.keys(servers)) {
    for (const [name, use] of Object.entries(FEATURES).filter(([name]) => isWanted(server, name))) {
      await t.test(`${server}: ${name}`, { skip: !isSound }, async () => {
        isSound = false;
        await newChat(app);
        const index = model.requests.length;
        const nextRequest = async () => {
          await app.waitForText('Done.');
          return model.requests[index].text;
        };
        await use({ app, model, server, nextRequest, run: (tool, fields) => runTool(app, server, tool, fields) });
        isSound = true;
      });
    }
  }
});
