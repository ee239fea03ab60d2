// What a view may do outside its frame, under the default policy.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { AS_LIBRARY, compile, pkgConfig } from '../support/c-programs.js';
import { call, listen, until, viewPage } from '../support/index.js';
import { INVALID_PARAMS, REFUSED, asking, chooseFromMenu, openStage, pending, startChat } from './stage.js';

test('what a view must ask for', async (t) => {
  const devices = await compile(t, join(import.meta.dirname, 'devices.c'), [...AS_LIBRARY, ...(await pkgConfig('--cflags', 'webkit2gtk-4.1'))]);
  const stage = await openStage(t, { policy: { toml: `pin_html = true\n${asking.toml}` }, env: { LD_PRELOAD: devices } });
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
    assert.match(app.openerEnvironment(), /^HOME=/m);
    assert.doesNotMatch(app.openerEnvironment(), /^(WEBKIT|JSC)_/m);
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

  async function assertClipboardHolds(text) {
    const composer = await app.fill('textbox', 'Message', '');
    await app.press('ctrl+v', 'period');
    await composer.waitForText(/\.$/);
    assert.equal(await composer.text(), `${text}.`);
    await app.press('ctrl+a', 'BackSpace');
  }

  await t.test('V-04: each device and the clipboard, undeclared, declared, and declared but refused', async () => {
    const page = {
      body: '<button>Try</button>',
      script: () => {
        const outcome = (attempt) => attempt.catch(({ name, code }) => (name === 'NotAllowedError' || (!name && code === 1) ? 'refused' : name));
        const capture = (wanted) =>
          outcome(navigator.mediaDevices.getUserMedia(wanted).then((stream) => stream.getTracks().map((track) => (track.stop(), track.kind)).sort().join()));
        window.tried = new Promise((resolve) => {
          document.querySelector('button').onclick = async () => {
            const text = `Copied by ${view.host.hostContext.toolInfo.tool.name}`;
            resolve({
              clipboard: await outcome(navigator.clipboard.writeText(text).then(() => 'written')),
              microphone: await capture({ audio: true }),
              camera: await capture({ video: true }),
              both: await capture({ audio: true, video: true }),
              place: await outcome(new Promise((...ends) => navigator.geolocation.getCurrentPosition(...ends)).then(({ coords }) => coords.latitude)),
            });
          };
        });
      },
    };
    async function tryIn(view) {
      await app.view(view).click('button', 'Try');
      return view.evaluate(() => window.tried);
    }
    const none = { clipboard: 'refused', microphone: 'refused', camera: 'refused', both: 'refused', place: 'refused' };
    assert.deepEqual(await tryIn(await stage.show({ page })), none);

    const permissions = { camera: {}, microphone: {}, geolocation: {}, clipboardWrite: {} };
    let view;
    for (const [unticked, working] of [
      [['microphone', 'clipboardWrite'], { camera: 'video', place: 48.5 }],
      [['camera', 'geolocation'], { microphone: 'audio', clipboard: 'written' }],
    ]) {
      const started = await stage.start({ page, ui: { permissions } });
      for (const name of unticked) await app.click('checkbox', name);
      await app.answer('Allow once');
      view = await started.view();
      await started.ended();
      assert.deepEqual([...Object.keys(view.host.hostCapabilities.sandbox.permissions), ...unticked].sort(), Object.keys(permissions).sort());
      assert.deepEqual(await tryIn(view), { ...none, ...working });
    }
    await assertClipboardHolds(`Copied by ${view.tool}`);
  });

  await t.test('V-04: without the permission, only the user’s own Copy reaches the clipboard', async () => {
    const script = () => {
      // A new frame has the engine's own functions.
      const { Clipboard, Document } = document.body.appendChild(document.createElement('iframe')).contentWindow;
      const [field, decoy] = document.querySelectorAll('input');
      window.outcomes = [];
      const write = async () => {
        decoy.select();
        const copied = Document.prototype.execCommand.call(document, 'copy');
        window.outcomes.push([copied, await Clipboard.prototype.writeText.call(navigator.clipboard, 'Unasked').then(() => true, () => false)]);
      };
      document.querySelector('button').onclick = write;
      field.addEventListener('keydown', ({ key }) => key === 'Enter' && write());
    };
    const body = '<input aria-label="Note"> <input aria-label="Decoy" value="Unasked"> <button>Touch</button>';
    const view = await stage.show({ page: { body, script } });
    const scope = app.view(view);
    async function assertEngineWrote(times) {
      await until('the view to have tried', () => view.evaluate((times) => window.outcomes.length === times, times));
      assert.deepEqual(await view.evaluate(() => window.outcomes.at(-1)), [true, true]);
    }

    await scope.fill('textbox', 'Note', 'By key');
    await app.press('ctrl+a', 'ctrl+c', 'Return');
    await assertEngineWrote(1);
    await assertClipboardHolds('By key');

    const note = await scope.fill('textbox', 'Note', 'By menu');
    await app.press('ctrl+a');
    const { x, y, height } = await note.rect();
    await app.clickAt({ x: x + 12, y: y + height / 2 }, 'right');
    await app.native.click('menuitem', 'Cut');
    await until('the cut', () => view.evaluate(() => document.querySelector('input').value === ''));
    // There is nothing to cut there, and the command must not be left over for the view.
    await app.click('heading', 'Go');
    await app.press('ctrl+x');
    await scope.click('button', 'Touch');
    await assertEngineWrote(2);
    await assertClipboardHolds('By menu');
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
