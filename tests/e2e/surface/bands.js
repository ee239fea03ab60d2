// A view of four coloured bands, to judge by the pixels on the screen where its webview paints.
import { centreOf, intersect } from '../../support/desktop/geometry.js';
import { call, fixtureServer, launch, scriptedModel, until, viewPage } from '../../support/index.js';

export const BANDS = [
  [250, 0, 0],
  [0, 250, 0],
  [0, 0, 250],
  [250, 0, 250],
];
export const HEIGHT = 400;

export const bands = viewPage({
  head: '<style>body { margin: 0 } div { height: 25vh }</style>',
  body: BANDS.map((colour) => `<div style="background: rgb(${colour})"></div>`).join(''),
  appCapabilities: { availableDisplayModes: ['inline', 'fullscreen', 'pip'] },
  script: `view.clicks = 0;
    addEventListener('click', () => view.clicks++);
    view.ready.then(() => view.notify('ui/notifications/size-changed', { height: ${HEIGHT} }));`,
});

/** Shows the bands above a reply long enough to scroll them partly out. */
export async function showBands(t, { lines = 8, ui, ...options } = {}) {
  const server = await fixtureServer(t, { tools: { bands: { view: { html: bands, ui } } } });
  const model = await scriptedModel(t, [call('bands', {}), `${'A line.\n\n'.repeat(lines)}The end.`]);
  const app = await launch(t, { servers: { paint: server }, model, policy: 'permissive', args: ['--prompt', 'Paint'], ...options });
  const view = await server.nextView();
  await app.waitForText('The end.');
  await until('the view to have its height', async () => (await view.evaluate(() => innerHeight)) === HEIGHT);
  return { app, view, server };
}

export async function layout(app) {
  const slot = await (await app.waitFor('group', /^Content of/)).rect();
  const transcript = await (await app.waitFor('region', 'Transcript')).rect();
  // The frame's header stays in sight: a 28-pixel button and 4 pixels below it, at any scale.
  const button = await (await app.waitFor('button', 'View actions')).rect();
  const belowHeader = { ...transcript, y: button.y + Math.round((button.height * 32) / 28) };
  return { slot, shown: intersect(intersect(slot, transcript), belowHeader) };
}

const inset = ({ x, y, width, height }, by) => ({ x: x + by, y: y + by, width: width - 2 * by, height: height - 2 * by });

/** Waits until each band fills its quarter of the slot where that shows, and is nowhere else. */
export function painted(app, measure = layout) {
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

export async function halfScrolled(app) {
  await until('the view to be partly scrolled out', async () => {
    const { slot, shown } = await layout(app);
    return shown.height > 0 && shown.y > slot.y + slot.height / 8;
  });
  return painted(app);
}

/** Turns the wheel over the view, which has nothing to scroll itself. */
export async function wheel(app, notches) {
  const { slot, shown } = await painted(app);
  await app.wheel(centreOf(shown), notches);
  await until('the transcript to scroll', async () => ((await layout(app)).slot.y - slot.y) * notches < 0);
  return painted(app);
}

export async function clickIn(app, view, point) {
  const before = await view.evaluate(() => view.clicks);
  await app.clickAt(point);
  await until('the click to reach the view', async () => (await view.evaluate(() => view.clicks)) === before + 1);
}
