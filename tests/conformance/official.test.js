// The example servers of ext-apps, as npm has them. Set VITRINE_SCREENSHOTS to a folder to keep a picture of each in both themes.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { call, launch, officialServer, scriptedModel, until } from '../support/index.js';
import { closeView, defaultPolicyWith, startChat } from './stage.js';

const [RED, GREEN, BLUE] = [[255, 0, 0], [0, 255, 0], [0, 0, 255]];
const NAMES = [
  'basic-vanillajs',
  'basic-react',
  'budget-allocator',
  'cohort-heatmap',
  'customer-segmentation',
  'scenario-modeler',
  'system-monitor',
  'shadertoy',
  'threejs',
  'pdf',
  'sheet-music',
  'transcript',
];

/** Two of the views declare origins on the internet, which a test must not reach. */
const policy = defaultPolicyWith('[[rule]]\naction = "origin"\ndecision = "deny"');

const TUNE = 'X:1\nT:Pear Waltz\nM:3/4\nK:G\nGAB|d2B|';

const SHADER = `void mainImage(out vec4 colour, in vec2 at) {
  colour = iMouse.x > 0.0 ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}`;

const SCENE = `const scene = new THREE.Scene();
const camera = new THREE.PerspectiveCamera(50, width / height, 0.1, 100);
camera.position.z = 3;
const renderer = new THREE.WebGLRenderer({ canvas, alpha: true });
renderer.setSize(width, height);
const faces = [0x00ff00, 0x00ff00, 0x0000ff, 0x0000ff, 0xff0000, 0xff0000];
scene.add(new THREE.Mesh(new THREE.BoxGeometry(), faces.map((color) => new THREE.MeshBasicMaterial({ color }))));
const draw = () => renderer.render(scene, camera);
new OrbitControls(camera, canvas).addEventListener('change', draw);
draw();`;

/** A PDF with one page of each colour. It has no text, as its fonts would come from the internet. */
function pdfOf(colours) {
  const pages = colours.flatMap((colour, index) => {
    const drawing = `${colour.map((part) => part / 255).join(' ')} rg 20 20 260 160 re f`;
    return [
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 300 200] /Contents ${4 + 2 * index} 0 R >>`,
      `<< /Length ${drawing.length} >>\nstream\n${drawing}\nendstream`,
    ];
  });
  const kids = colours.map((_, index) => `${3 + 2 * index} 0 R`).join(' ');
  const objects = ['<< /Type /Catalog /Pages 2 0 R >>', `<< /Type /Pages /Kids [${kids}] /Count ${colours.length} >>`, ...pages];
  let file = '%PDF-1.4\n';
  let index = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [position, object] of objects.entries()) {
    index += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${position + 1} 0 obj\n${object}\nendobj\n`;
  }
  return `${file}${index}trailer\n<< /Size ${objects.length + 1} /Root 1 0 R >>\nstartxref\n${file.length}\n%%EOF\n`;
}

test('the official views', async (t) => {
  const model = await scriptedModel(t);
  const app = await launch(t, { model, policy, start: false });
  const pdf = join(app.home, 'colours.pdf');
  writeFileSync(pdf, pdfOf([RED, BLUE]));
  const servers = Object.fromEntries(NAMES.map((name) => [name, officialServer(name, ...(name === 'pdf' ? [pdf] : []))]));
  app.writeSettings({ servers });
  await app.start();
  await app.resize(1100, 1000);

  const picture = async (view) => app.screenshot((await view.surface()).clip);
  const areaOf = async (view, colour) => (await picture(view)).boundsOf(colour, 12);

  /** A canvas has no text to read, so what it draws is known by its colours. */
  const untilShows = (view, colour, { width = 40, height = 40 } = {}) =>
    until(`an area of ${colour}`, async () => {
      const area = await areaOf(view, colour);
      return area?.width > width && area.height > height && area;
    });

  async function untilTextChanges(view, act) {
    const before = await view.text();
    await act();
    await until('its text to change', async () => (await view.text()) !== before);
  }

  /** Opens a view with one click, or two if it needs local code, and then lets `use` work with it unasked. */
  async function check(name, { tool, args, title, needsLocalCode }, use) {
    await startChat(app, model, call(tool, args));
    await app.answer('Allow for this chat');
    if (needsLocalCode) await app.click('button', 'Allow local code');
    const view = app.view(title);
    await use(view);
    assert.deepEqual((await app.findAll('button', /^Allow/)).map(({ name }) => name), []);
    await app.idle();
    if (process.env.VITRINE_SCREENSHOTS) await keepPictures(name, view);
    await closeView(app);
  }

  async function keepPictures(name, view) {
    for (const theme of ['dark', 'light']) {
      await app.setTheme(theme);
      await new Promise((resolve) => setTimeout(resolve, 2000));
      await view.surface();
      app.screenshot(await app.windowRect()).save(join(process.env.VITRINE_SCREENSHOTS, `${name}-${theme}.png`));
    }
  }

  const checkTime = (name) =>
    check(name, { tool: `${name}__get-time`, title: 'Get Time App' }, async (view) => {
      await view.waitForText(/Server Time:\s*\d{4}-\d\d-\d\dT/);
      await untilTextChanges(view, () => view.click('button', 'Get Server Time'));
      await view.waitForText(/Server Time:\s*\d{4}-\d\d-\d\dT/);
    });

  await t.test('V-13: basic-vanillajs asks its server for the time', () => checkTime('basic-vanillajs'));

  await t.test('V-13: basic-react asks its server for the time', () => checkTime('basic-react'));

  await t.test('V-13: budget-allocator follows a slider', () =>
    check('budget-allocator', { tool: 'get-budget-data', title: 'Budget Allocator' }, async (view) => {
      await view.waitForText(/Allocated: \$100,?000 \//);
      const marketingSlice = [59, 130, 246];
      const { clip } = await view.surface();
      await until('the ring', () => app.screenshot({ ...clip, height: 200 }).boundsOf(marketingSlice)?.height > 50);
      await view.click('slider');
      await view.waitForText(/Allocated: \$12\d,?\d{3} \//);
    }));

  await t.test('V-13: cohort-heatmap fetches monthly cohorts, then weekly ones', () =>
    check('cohort-heatmap', { tool: 'get-cohort-data', title: 'Cohort Retention Heatmap' }, async (view) => {
      const figures = async () => /M11(\s+\d+){78}/.exec(await view.text())?.[0];
      const monthly = await until('the figures', figures);
      await view.click('combobox', /^Period/);
      await app.native.click('*', 'Weekly');
      await until('other figures', async () => ![monthly, undefined].includes(await figures()));
    }));

  await t.test('V-13: customer-segmentation plots its customers and hides a segment', () =>
    check('customer-segmentation', { tool: 'get-customer-data', title: 'Customer Segmentation Explorer' }, async (view) => {
      const [enterprisePoint, enterpriseKey] = [[82, 108, 193], [30, 64, 175]];
      await untilShows(view, enterprisePoint, { width: 300, height: 60 });
      const { clip } = await view.surface();
      const legend = { ...clip, y: clip.y + clip.height - 90, height: 90 };
      const { x, y } = await until('the legend', () => app.screenshot(legend).boundsOf(enterpriseKey));
      await app.clickAt({ x: x + 30, y: y + 3 });
      await until('the points to go', async () => !((await areaOf(view, enterprisePoint))?.width > 300));
    }));

  await t.test('V-13: scenario-modeler redraws its projection', () =>
    check('scenario-modeler', { tool: 'get-scenario-data', title: 'SaaS Scenario Modeler' }, async (view) => {
      const netProfit = [245, 158, 11];
      const before = await untilShows(view, netProfit, { width: 500, height: 15 });
      const growthRate = (await view.findAll('slider'))[1];
      await growthRate.click();
      await untilShows(view, netProfit, { width: 500, height: before.height + 25 });
    }));

  await t.test('V-13: system-monitor charts what it polls until it is stopped', () =>
    check('system-monitor', { tool: 'get-system-info', title: 'System Monitor' }, async (view) => {
      await view.waitForText(hostname());
      await view.waitForText(/[\d.]+ [MG]B \/ [\d.]+ [MGT]B/);
      const { clip } = await view.surface();
      const chart = { ...clip, y: clip.y + 90, height: 120 };
      const isColourful = (colour) => Math.max(...colour) - Math.min(...colour) > 60;
      await until('a line in the chart', () => app.screenshot(chart).colours().some(isColourful));
      await view.click('button', 'Stop');
      await view.waitFor('button', 'Start');
    }));

  await t.test('V-13: shadertoy runs a shader that follows the mouse', () =>
    check('shadertoy', { tool: 'render-shadertoy', args: { fragmentShader: SHADER }, title: 'ShaderToy Renderer' }, async (view) => {
      const { x, y } = await untilShows(view, RED);
      await app.drag({ x: x + 100, y: y + 100 }, { x: x + 200, y: y + 100 });
      await untilShows(view, GREEN);
    }));

  await t.test('V-13: threejs draws a cube that can be turned', () =>
    check('threejs', { tool: 'show_threejs_scene', args: { code: SCENE }, title: 'Three.js View', needsLocalCode: true }, async (view) => {
      const { x, y } = await untilShows(view, RED);
      await app.drag({ x, y: y + 40 }, { x: x + 70, y: y + 40 });
      await untilShows(view, GREEN);
    }));

  await t.test('V-13: pdf draws a page and turns it', () =>
    check('pdf', { tool: 'display_pdf', args: { url: pdf }, title: 'PDF Viewer', needsLocalCode: true }, async (view) => {
      await untilShows(view, RED);
      await view.click('button', '▶');
      await untilShows(view, BLUE);
    }));

  await t.test('V-13: sheet-music engraves a tune and switches its loop on', () =>
    check('sheet-music', { tool: 'play-sheet-music', args: { abcNotation: TUNE }, title: 'Sheet Music Viewer' }, async (view) => {
      await view.waitFor('img', /Pear Waltz/);
      const loop = await view.waitFor('button', /loop|repeat/i);
      const look = async () => String(app.screenshot(await loop.rect()).colours().slice(0, 3));
      const before = await look();
      await loop.click();
      await app.moveTo({ x: 0, y: 0 });
      await until('the button to stay down', async () => (await look()) !== before);
    }));

  // WebKitGTK has no speech recognition, and a test machine may have no microphone.
  await t.test('V-13: transcript starts, says why it cannot go on, and is cleared', () =>
    check('transcript', { tool: 'transcribe', title: 'Live Transcript' }, async (view) => {
      await view.click('button', 'Start');
      await view.waitForText(/Microphone access denied|Speech recognition not available/);
      await view.click('button', 'Clear');
      await view.waitForText('Your speech will appear here');
    }));
});
