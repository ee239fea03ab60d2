// The surface of macOS and Windows, which a debug build can run on X11. The engine is still WebKitGTK.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { PNG } from 'pngjs';
import { centreOf, intersect } from '../support/desktop/geometry.js';
import { fixtureServer, listen, until, workspace } from '../support/index.js';
import { BANDS, bands, clickIn, HEIGHT, layout, painted, showBands } from './surface/bands.js';

/** What shows of the slot, down to the button that floats over the transcript's end. */
async function aboveButton(app) {
  const { slot, shown } = await layout(app);
  const button = await (await app.find('button', /latest/i))?.rect();
  return { slot, shown: button ? intersect(shown, { ...shown, height: button.y - shown.y }) : shown };
}

test('a view in a child webview', async (t) => {
  const [declared, undeclared] = await Promise.all([listen(t, 'http'), listen(t, 'http')]);
  const ui = { csp: { connectDomains: [declared.origin], frameDomains: [declared.origin] } };
  const { app, view } = await showBands(t, { ui, env: { VITRINE_TEST_SURFACE: 'portable' } });

  function halfScrolled() {
    return until('the webview to be cut', async () => {
      const { slot, shown } = await layout(app);
      return shown.height > 0 && shown.y > slot.y + slot.height / 4;
    }).then(() => painted(app));
  }

  await t.test('half scrolled out, it shows its lower part, and the wheel passes on to the transcript', async () => {
    const { slot, shown } = await halfScrolled();
    await app.wheel(centreOf(shown), -12);
    await until('the whole slot to show', async () => (await layout(app)).shown.height === slot.height);
    await painted(app, aboveButton);
  });

  await t.test('it gives way to a menu and to a dialog', async () => {
    await app.click('button', 'View actions');
    const item = await app.waitFor('menuitem', 'Clear saved data');
    await until('the view to lie beside the menu', async () => {
      const rect = await item.rect();
      const isOverSlot = intersect(rect, (await layout(app)).slot).height === rect.height;
      return isOverSlot && BANDS.every((band) => !app.screenshot(rect).boundsOf(band) && app.screenshot().boundsOf(band));
    });
    await item.click();
    await app.waitForText('Clear this view’s data?');
    await until('the view to hide', () => BANDS.every((band) => !app.screenshot().boundsOf(band)));
    await app.click('button', 'Cancel');
    await painted(app, aboveButton);
  });

  // On X11, GTK gives a child window no more of the wheel once it has been clicked.
  await t.test('a click lands where it should in a view that is cut', async () => {
    await app.click('button', /latest/i);
    const { slot, shown } = await halfScrolled();
    await view.evaluate(() => addEventListener('click', ({ clientY }) => (view.clickedAt = clientY)));
    await clickIn(app, view, centreOf(shown));
    assert.ok(Math.abs(slot.y + (await view.evaluate(() => view.clickedAt)) - centreOf(shown).y) <= 2);
    assert.equal(await view.evaluate(() => innerHeight), HEIGHT);
  });

  await t.test('it reaches a declared origin, and opens no connection to another', async () => {
    const reach = async (origin) => {
      document.head.append(Object.assign(document.createElement('link'), { rel: 'preconnect', href: origin }));
      return fetch(origin).then(({ ok }) => ok, () => false);
    };
    assert.equal(await view.evaluate(reach, undeclared.origin), false);
    assert.equal(await view.evaluate(reach, declared.origin), true);
    assert.equal(undeclared.connections, 0);
  });
});

test('where the engine goes round the proxy to this machine', async (t) => {
  const embedded = await listen(t, 'http');
  const embedding = { html: `${bands}<iframe src="${embedded.origin}"></iframe>`, ui: { csp: { frameDomains: [embedded.origin] } } };
  const paint = await fixtureServer(t, { tools: { plain: { view: bands }, embedding: { view: embedding } } });
  const home = workspace(t, { servers: { paint }, policy: 'permissive', env: { VITRINE_TEST_SURFACE: 'portable-unguarded-loopback' } });

  await t.test('`vitrine test` still draws a view that embeds nothing', async () => {
    const { code, stdout, stderr } = await home.cli(['test', 'paint/plain', '--screenshot', 'view.png']);
    assert.equal(code, 0, stdout + stderr);
    const { height, data } = PNG.sync.read(readFileSync(join(home.home, 'view.png')));
    assert.deepEqual([height, ...data.subarray(0, 3), ...data.subarray(-4, -1)], [HEIGHT, ...BANDS[0], ...BANDS[3]]);
  });

  await t.test('a view that embeds a page is refused', async () => {
    const { code, stdout } = await home.cli(['test', 'paint/embedding']);
    assert.equal(code, 1);
    assert.match(stdout, /it embeds other pages/);
    assert.equal(embedded.connections, 0);
  });
});
