// Where a view's webview paints, judged by the pixels on the screen against the shell's own layout.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { centreOf, intersect } from '../support/desktop/geometry.js';
import { until } from '../support/index.js';
import { BANDS, clickIn, halfScrolled, HEIGHT, layout, painted, showBands, wheel } from './surface/bands.js';

test('a view stays in its slot', async (t) => {
  const { app, view } = await showBands(t);

  await t.test('half scrolled out, it is clipped to the transcript', () => halfScrolled(app));

  await t.test('the wheel passes on to the transcript', async () => {
    await wheel(app, -1);
    await wheel(app, 1);
    await wheel(app, -12);
  });

  await t.test('a menu shows above it, and takes the click', async () => {
    await app.click('button', 'View actions');
    const item = await app.waitFor('menuitem', 'Clear saved data');
    await until('the menu to lie over the view', async () => {
      const rect = await item.rect();
      const colours = app.screenshot(rect).colours().map(String);
      const overlap = intersect(rect, (await layout(app)).slot);
      return overlap.height === rect.height && BANDS.every((band) => !colours.includes(String(band)));
    });
    assert.ok(app.screenshot().boundsOf(BANDS[0]), 'the view still shows beside the menu');
    await item.click();
    await app.waitForText('Clear this view’s data?');
    assert.equal(await view.evaluate(() => view.clicks), 0);
  });

  await t.test('a dialog is never behind it', async () => {
    await until('the view to give way', () => BANDS.every((band) => !app.screenshot().boundsOf(band)));
    await app.click('button', 'Cancel');
    await painted(app);
  });

  await t.test('it follows the size of the window', async () => {
    const before = await view.evaluate(() => innerWidth);
    await app.resize(900, 700);
    const { slot } = await painted(app);
    assert.ok(slot.width < before);
    assert.equal(await view.evaluate(() => innerWidth), slot.width);
  });

  await t.test('it zooms with the shell', async () => {
    await app.press('ctrl+plus', 'ctrl+plus');
    await until('the slot to grow', async () => Math.abs((await layout(app)).slot.height - HEIGHT * 1.25) <= 1);
    await painted(app);
    assert.equal(await view.evaluate(() => innerHeight), HEIGHT);
    await app.press('ctrl+0');
    await until('the slot to shrink', async () => (await layout(app)).slot.height === HEIGHT);
  });

  await t.test('it moves to picture in picture as the same page', async () => {
    await app.click('button', 'Picture in picture');
    await app.waitFor('button', 'Move view');
    const { slot } = await painted(app, async () => {
      const { slot } = await layout(app);
      return { slot, shown: slot };
    });
    await clickIn(app, view, centreOf(slot));
  });

  await t.test('what it no longer paints leaves no trace', async () => {
    await view.evaluate(() => document.querySelector('div').style.setProperty('background', 'none'));
    await until('the first band to go', () => !app.screenshot().boundsOf(BANDS[0]));
  });

  await t.test('in the dark theme it has the shell’s background, unless its text would be lost there', async () => {
    const background = async () => {
      const { slot } = await layout(app);
      return String(app.screenshot().pixel(slot.x + 8, slot.y + 8));
    };
    await view.evaluate(() => (document.documentElement.style.colorScheme = 'light dark'));
    await app.setTheme('dark');
    await until('a dark background', async () => (await background()) === '30,31,33');
    await view.evaluate(() => (document.documentElement.style.colorScheme = 'light'));
    await until('a light background', async () => (await background()) === '255,255,255');
  });
});

for (const [name, options, pixelRatio] of [
  ['on a HiDPI screen', { env: { GDK_SCALE: '2' } }, 2],
  ['under Wayland', { wayland: true, lines: 14 }, 1],
]) {
  test(`a view is placed, scrolled and clicked ${name}`, async (t) => {
    const { app, view } = await showBands(t, options);
    const { slot } = await halfScrolled(app);
    assert.equal(slot.height, HEIGHT * pixelRatio);
    assert.equal(await view.evaluate(() => devicePixelRatio), pixelRatio);
    const { shown } = await wheel(app, -1);
    await clickIn(app, view, centreOf(shown));
  });
}
