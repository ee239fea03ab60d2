// What a view may do outside its frame, under the default policy.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { call, listen, until, viewPage } from '../support/index.js';
import { INVALID_PARAMS, REFUSED, asking, chooseFromMenu, openStage, pending, startChat } from './stage.js';

test('what a view must ask for', async (t) => {
  const stage = await openStage(t, { policy: { toml: `pin_html = true\n${asking.toml}` } });
  const { app, server, model } = stage;
  const site = await listen(t);
  const body = `
    <a href="${site.origin}/plain">Plain</a>
    <a href="${site.origin}/blank" target="_blank" onclick="event.stopPropagation()">New tab</a>
    <button onclick="window.open('${site.origin}/opened')">Open</button>
    <a href="${site.origin}/routed" onclick="event.preventDefault()">Routed</a>
    <a href="#end" id="end">Fragment</a>
    <button id="export">Export</button>`;
  const script = () => {
    document.querySelector('#export').onclick = () => {
      const href = URL.createObjectURL(new Blob([new Uint8Array([0, 255, 10])]));
      Object.assign(document.createElement('a'), { href, download: 'export.bin' }).click();
      URL.revokeObjectURL(href);
    };
  };
  const view = await stage.show({ page: { body, script }, resources: { 'shop://reports/march.txt': 'March was good' } });
  const scope = app.view(view);

  await t.test('A-29: a link is shown, confirmed and handed to the browser; other schemes never are', async () => {
    assert.equal((await view.exchange('ui/open-link', { url: `file://${app.settingsFile}` })).error.code, INVALID_PARAMS);
    const url = `${site.origin}/asked?a=1&b=2`;
    const opening = pending(view.request('ui/open-link', { url }));
    await app.waitForText('/asked?a=1&b=2');
    assert.deepEqual(app.opened(), []);
    await app.answer('Allow once');
    assert.deepEqual(await opening, {});
    await until('the browser to get it', () => app.opened().length);
    assert.deepEqual(app.opened(), [url]);
  });

  await t.test('V-06: `<a>` and `window.open` ask the same question, unless the page handles the click', async () => {
    await scope.click('link', 'Routed');
    await scope.click('link', 'Fragment');
    for (const [role, name, path] of [['link', 'Plain', '/plain'], ['link', 'New tab', '/blank'], ['button', 'Open', '/opened']]) {
      await scope.click(role, name);
      await app.answer('Allow once');
      await until(`${path} to open`, () => app.opened().at(-1) === site.origin + path);
    }
    assert.equal(app.opened().length, 4);
    assert.equal(await view.evaluate(() => location.hash), '#end');
    assert.equal(site.connections, 0);
  });

  /** Saves through the dialog, which must suggest `name`, and gives the file's bytes. */
  async function saveAs(name) {
    await until(`a dialog that suggests ${name}`, async () => {
      const field = await app.native.focused();
      return field?.role === 'textbox' && (await field.text()) === name;
    });
    const path = join(app.home, name);
    await app.press('ctrl+a');
    await app.type(path);
    await app.press('Return');
    await until(`${name} to be saved`, () => existsSync(path) && readFileSync(path).length);
    return readFileSync(path);
  }

  await t.test('D-04: an embedded file and a linked one, each through the save dialog', async () => {
    const contents = [
      { type: 'resource', resource: { uri: 'file:///..%2F..%2F.stock%3A1.csv', text: 'pears,3' } },
      { type: 'resource_link', uri: 'shop://reports/march.txt', name: 'March' },
    ];
    const saving = pending(view.request('ui/download-file', { contents }));
    await app.waitForText('stock_1.csv');
    await app.answer('Allow once');
    assert.equal(String(await saveAs('stock_1.csv')), 'pears,3');
    assert.equal(String(await saveAs('march.txt')), 'March was good');
    assert.deepEqual(await saving, {});

    const cancelled = pending(view.request('ui/download-file', { contents }));
    await app.answer('Allow once');
    await app.native.click('button', 'Cancel');
    assert.deepEqual(await cancelled, { isError: true });
  });

  await t.test('V-06: a download link to a blob', async () => {
    await scope.click('button', 'Export');
    await app.answer('Allow once');
    assert.deepEqual([...(await saveAs('export.bin'))], [0, 255, 10]);
  });

  await t.test("A-35: a view's call waits for the user, and a refusal is error -32000", async () => {
    const refused = pending(view.exchange('tools/call', { name: 'noop' }));
    await app.answer('Deny');
    assert.equal((await refused).error.code, REFUSED);
    assert.deepEqual(server.calls('noop'), []);
  });

  await t.test('A-09, A-11: the origins are named before any of its code runs, and one can be refused', async () => {
    const [wanted, unwanted] = [await listen(t), await listen(t)];
    const views = server.views.length;
    const started = await stage.start({ ui: { csp: { connectDomains: [wanted.origin, unwanted.origin] } } });
    await app.waitFor('checkbox', new RegExp(`${wanted.origin}\\b`));
    await app.click('checkbox', new RegExp(`${unwanted.origin}\\b`));
    assert.equal(server.views.length, views);
    await app.answer('Allow once');

    const view = await started.view();
    assert.deepEqual(view.host.hostCapabilities.sandbox.csp.connectDomains, [wanted.origin]);
    const reaches = (origin) => view.evaluate((url) => fetch(url).then(() => true, () => false), origin);
    assert.deepEqual([await reaches(unwanted.origin), await reaches(wanted.origin)], [false, true]);
    assert.equal(unwanted.connections, 0);
    await started.ended();
  });

  await t.test('V-04: the clipboard and the microphone, undeclared, declared, and declared but refused', async () => {
    const page = {
      body: '<button>Copy</button>',
      script: () => {
        const outcome = (attempt) => attempt.then(() => 'worked', ({ name }) => name);
        window.tried = new Promise((resolve) => {
          document.querySelector('button').onclick = async () => {
            const clipboard = await outcome(navigator.clipboard.writeText(`Copied by ${view.host.hostContext.toolInfo.tool.name}`));
            const capture = (kind) => outcome(navigator.mediaDevices.getUserMedia({ [kind]: true }));
            resolve({ clipboard, microphone: await capture('audio'), camera: await capture('video') });
          };
        });
      },
    };
    async function tryIn(view) {
      await app.view(view).click('button', 'Copy');
      return view.evaluate(() => window.tried);
    }
    const refused = 'NotAllowedError';
    assert.deepEqual(await tryIn(await stage.show({ page })), { clipboard: refused, microphone: refused, camera: refused });

    const started = await stage.start({ page, ui: { permissions: { clipboardWrite: {}, microphone: {}, camera: {} } } });
    await app.click('checkbox', /camera/i);
    await app.answer('Allow once');
    const view = await started.view();
    await started.ended();
    assert.deepEqual(view.host.hostCapabilities.sandbox.permissions, { clipboardWrite: {}, microphone: {} });
    const { clipboard, microphone, camera } = await tryIn(view);
    assert.deepEqual([clipboard, camera], ['worked', refused]);
    // A test machine may have no microphone, which is another error.
    assert.notEqual(microphone, refused);

    const composer = await app.fill('textbox', 'Message', '');
    await app.press('ctrl+v');
    await composer.waitForText(`Copied by ${view.tool}`);
    await app.press('ctrl+a', 'BackSpace');
  });

  await t.test('A-36: under `pin_html` a change of the HTML is put to the user, and a blocked view never runs', async () => {
    const first = await stage.show({ page: { body: 'First edition' } });
    server.tools[first.tool].view.html = viewPage({ body: 'Second edition' });
    const second = await stage.viewAfter(async () => {
      await startChat(app, model, call(first.tool));
      await app.waitForText(/changed/);
      await app.answer('Allow once');
    });
    await app.view(second).waitForText('Second edition');
    await app.idle();

    await chooseFromMenu(app, 'Block view');
    await app.within(['dialog', 'alertdialog']).click('button', 'Block view');
    await app.view(second).gone('document');
    const views = server.views.length;
    await startChat(app, model, call(first.tool));
    await app.waitForText(/blocked/);
    assert.equal(server.views.length, views);
  });
});
