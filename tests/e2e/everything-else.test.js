import assert from 'node:assert/strict';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { fixtureServer, launch, officialServer } from '../support/index.js';
import { start } from '../support/processes.js';
import { repository } from '../support/workspace.js';
import { fillForm, newChat, runTool } from './connecting/steps.js';
import { choosePath } from './daily/desktop.js';

const PYTHON_SDK = 'mcp==2.4.1';

/** Shares its folder with the tests of the servers crate. */
async function pythonServer() {
  const folder = join(repository, `target/tmp/python-${PYTHON_SDK}`);
  if (!existsSync(folder)) {
    mkdirSync(dirname(folder), { recursive: true });
    const partial = mkdtempSync(`${folder}-`);
    const pip = start('python3', ['-m', 'pip', 'install', PYTHON_SDK, '--target', partial]);
    assert.equal(await pip.exited, 0, pip.output.stderr);
    renameSync(partial, folder);
  }
  const script = join(repository, 'src-tauri/crates/servers/tests/servers/fixtures/server.py');
  return { command: 'python3', args: [script], env: { PYTHONPATH: folder } };
}

/** A tenth of a second of silence. */
function wave() {
  const header = '524946464403000057415645666d74201000000001000100401f0000401f0000010008006461746120030000';
  return Buffer.concat([Buffer.from(header, 'hex'), Buffer.alloc(800, 128)]).toString('base64');
}

test('other kinds of server are usable from the window', async (t) => {
  const askName = { message: 'Who?', requestedSchema: { type: 'object', properties: { name: { type: 'string' } } } };
  const archive = { uri: 'shop://exports/..%2Fstock.zip', mimeType: 'application/zip', blob: 'AP8K' };
  const modern = await fixtureServer(t, {
    transport: 'http',
    era: 'modern',
    tools: {
      speak: { handler: () => ({ content: [{ type: 'audio', mimeType: 'audio/wav', data: wave() }] }) },
      pack: { handler: () => ({ content: [{ type: 'text', text: 'Packed' }, { type: 'resource', resource: archive }] }) },
      meet: { handler: async (_, request) => `Met ${(await request.ask('elicitation/create', askName)).content.name}` },
    },
  });
  const servers = { files: officialServer('filesystem', '~'), python: await pythonServer(), modern };
  const app = await launch(t, { servers });
  await app.waitForText('3 servers connected');
  t.beforeEach(() => newChat(app));

  await t.test('server-filesystem writes and lists', async () => {
    const path = join(app.home, 'note.txt');
    await (await runTool(app, 'files', 'write_file', { path, content: 'One\nTwo' })).waitForText('Successfully');
    assert.equal(readFileSync(path, 'utf8'), 'One\nTwo');
    await (await runTool(app, 'files', 'list_directory', { path: app.home })).waitForText('[FILE] note.txt');
  });

  await t.test('a server on the Python SDK asks a question', async () => {
    const call = await runTool(app, 'python', 'greet');
    await fillForm(app, app.within('alertdialog'), { Name: 'Ada' });
    await app.answer('Allow and send');
    await call.waitForText('Hello, Ada');
  });

  await t.test('input_required is a form', async () => {
    const call = await runTool(app, 'modern', 'meet');
    await fillForm(app, app.within('alertdialog'), { name: 'Grace' });
    await app.answer('Allow and send');
    await call.waitForText('Met Grace');
  });

  await t.test('audio plays', async () => {
    const call = await runTool(app, 'modern', 'speak');
    await call.click('button', 'Play');
    await call.waitFor('*', /^Duration: 0\.1/);
  });

  await t.test('a binary resource is saved where the user says', async () => {
    const path = join(app.home, 'saved.zip');
    await (await runTool(app, 'modern', 'pack')).click('button', 'Save as…');
    await app.native.waitForText(/^stock\.zip$/m);
    await choosePath(app, path);
    await app.waitForText(`Saved to ${path}`);
    assert.deepEqual([...readFileSync(path)], [0, 255, 10]);
  });

  await t.test('a new tool is offered once its server says so', async () => {
    modern.tools.fresh = { handler: () => 'Just added' };
    modern.notify('notifications/tools/list_changed');
    await (await runTool(app, 'modern', 'fresh')).waitForText('Just added');
  });
});
