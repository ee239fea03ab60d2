// Where a view's webview paints, judged by the pixels on the screen against the shell's own layout.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { centreOf, intersect } from '../support/desktop/geometry.js';
import { call, fixtureServer, launch, scriptedModel, until, viewPage } from '../support/index.js';

const BANDS = [
  [250, 0, 0],
  [0, 250, 0],
  [0, 0, 250],
  [250, 0, 250],
];
const HEIGHT = 400;

const bands = viewPage({
  head: '<style>body { margin: 0 } div { height: 25vh }</style>',
  body: BANDS.map((colour) => `<div style="background: rgb(${colour})"></div>`).join(''),
  appCapabilities: { availableDisplayModes: ['inline', 'fullscreen', 'pip'] },
  script: `view.clicks = 0;
    addEventListener('click', () => view.clicks++);
    view.ready.then(() => view.notify('ui/notifications/size-changed', { height: ${HEIGHT} }));`,
});

/** Shows the bands above a reply long enough to scroll them partly out. */
async function showBands(t, { lines = 8, ...options } = {}) {
  const server = await fixtureServer(t, { tools: { bands: { view: bands } } });
  const model = await scriptedModel(t, [call('bands', {}), `${'A line.\n\n'.repeat(lines)}The end.`]);
  const app = await launch(t, { servers: { paint: server }, model, policy: 'permissive', args: ['--prompt', 'Paint'], ...options });
  const view = await server.nextView();
  await app.waitForText('The end.');
  await until('the view to have its height', async () => (await view.evaluate(() => innerHeight)) === HEIGHT);
  return { app, view };
}

async function layout(app) {
  const slot = await (await app.waitFor('group', /^Content of/)).rect();
  const transcript = await (await app.waitFor('region', 'Transcript')).rect();
  // The frame's header stays in sight: a 28-pixel button and 4 pixels below it, at any scale.
  const button = await (await app.waitFor('button', 'View actions')).rect();
  const belowHeader = { ...transcript, y: button.y + Math.round((button.height * 32) / 28) };
  return { slot, shown: intersect(intersect(slot, transcript), belowHeader) };
}

const inset = ({ x, y, width, height }, by) => ({ x: x + by, y: y + by, width: width - 2 * by, height: height - 2 * by });

/** Waits until each band fills its quarter of the slot where that shows, and is nowhere else. */
function painted(app, measure = layout) {
  const SLACK = 2;
  return until('the bands to lie in their slot', async () => {
    const { slot, shown } = await measure(app);
    const screen = app.screenshot();
    const fits = (colour, index) => {
      const wanted = intersect({ ...slot, y: slot.y + (slot.height * index) / 4, height: slot.height / 4 }, shown);
      const found = screen.boundsOf(colour);
      if (wanted.height <= 2 * SLACK) return !found || found.height <= 3 * SLACK;
      const isThere = found && Object.keys(wanted).every((side) => Math.abs(found[side] - wanted[side]) <= SLACK);
      // The transcript's own button floats over the middle.
      return isThere && app.screenshot(inset({ ...found, width: Math.floor(found.width / 3) }, 1)).colours().length === 1;
    };
    return BANDS.every(fits) && { slot, shown };
  });
}

async function halfScrolled(app) {
  await until('the view to be partly scrolled out', async () => {
    const { slot, shown } = await layout(app);
    return shown.height > 0 && shown.y > slot.y + slot.height / 8;
  });
  return painted(app);
}

/** Turns the wheel over the view, which has nothing to scroll itself. */
async function wheel(app, notches) {
  const { slot, shown } = await painted(app);
  await app.wheel(centreOf(shown), notches);
  await until('the transcript to scroll', async () => ((await layout(app)).slot.y - slot.y) * notches < 0);
  return painted(app);
}

async function clickIn(app, view, point) {
  const before = await view.evaluate(() => view.clicks);
  await app.clickAt(point);
  await until('the click to reach the view', async () => (await view.evaluate(() => view.clicks)) === before + 1);
}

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
