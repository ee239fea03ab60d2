// The host context, sizes and display modes.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { McpUiInitializeResultSchema } from 'ext-apps-2/app-with-deps';
import { until } from '../support/index.js';
import { INVALID_PARAMS, contextOf, openStage } from './stage.js';

const sdkSchema = JSON.parse(readFileSync(new URL(import.meta.resolve('ext-apps-2/schema.json')), 'utf8'));
const STYLE_VARIABLES = sdkSchema.$defs.McpUiStyleVariableKey.anyOf.map((choice) => choice.const);

const sizeOf = (view) => view.evaluate(() => ({ width: innerWidth, height: innerHeight }));
const askFor = async (view, mode) => (await view.request('ui/request-display-mode', { mode })).mode;
const untilHeight = (view, height) => until(`a height of ${height}`, async () => (await sizeOf(view)).height === height);

/** Waits until the view has been told this mode, with the room that it really has. */
function untilMode(view, mode, { fixedHeight = mode !== 'inline' } = {}) {
  return until(`the mode ${mode}`, async () => {
    const { width, height } = await sizeOf(view);
    const { displayMode, containerDimensions: told } = contextOf(view);
    return displayMode === mode && told.width === width && told.height === (fixedHeight ? height : undefined) && { width, height };
  });
}

test('how a view is shown', async (t) => {
  const stage = await openStage(t, { env: { TZ: 'Asia/Tokyo' } });
  const { app, server } = stage;
  const view = await stage.show({ page: { head: '<meta name="color-scheme" content="light dark">', body: '<input aria-label="Note">' } });
  const scope = app.view(view);
  const loads = server.views.length;

  await t.test("A-20: every field, valid by the SDK's schema", async () => {
    McpUiInitializeResultSchema.parse(view.host);
    const { toolInfo, styles, containerDimensions, deviceCapabilities, userAgent, locale, ...rest } = view.host.hostContext;
    assert.deepEqual(rest, {
      theme: 'light',
      displayMode: 'inline',
      availableDisplayModes: ['inline', 'fullscreen', 'pip'],
      timeZone: 'Asia/Tokyo',
      platform: 'desktop',
      safeAreaInsets: { top: 4, right: 8, bottom: 4, left: 8 },
      viewState: null,
    });
    assert.equal(toolInfo.tool.name, view.tool);
    assert.match(userAgent, /^Vitrine\/\d/);
    assert.deepEqual([locale, await view.evaluate(() => navigator.language)], ['en-US', 'en-US']);
    assert.deepEqual(Object.keys(deviceCapabilities).sort(), ['hover', 'touch']);
    assert.deepEqual(containerDimensions, { width: (await untilMode(view, 'inline')).width, maxHeight: 2000 });
    assert.equal(STYLE_VARIABLES.length, 76);
    assert.deepEqual(Object.keys(styles.variables).sort(), STYLE_VARIABLES.sort());
  });

  await t.test('A-20: each style variable is a value of its CSS property', async () => {
    const invalid = await view.evaluate(() => {
      const properties = [
        [/^--color/, 'color'],
        [/line-height$/, 'line-height'],
        [/size$/, 'font-size'],
        [/weight/, 'font-weight'],
        [/^--font/, 'font-family'],
        [/radius/, 'border-radius'],
        [/width/, 'border-width'],
        [/shadow/, 'box-shadow'],
      ];
      const isValid = ([name, value]) => !value.includes('var(') && CSS.supports(properties.find(([kind]) => kind.test(name))[1], value);
      return Object.entries(view.host.hostContext.styles.variables).filter((variable) => !isValid(variable));
    });
    assert.deepEqual(invalid, []);
  });

  await t.test('S-07: the capabilities', () => {
    const { sandbox, viewState, ...rest } = view.host.hostCapabilities;
    const content = { text: {}, image: {}, resource: {}, resourceLink: {} };
    assert.deepEqual(rest, {
      openLinks: {},
      downloadFile: {},
      logging: {},
      sampling: {},
      serverTools: { listChanged: true },
      serverResources: { listChanged: true },
      message: content,
      updateModelContext: { ...content, structuredContent: {} },
    });
    assert.deepEqual([sandbox.permissions, viewState], [{}, { maxBytes: 1 << 20 }]);
  });

  await t.test('A-25: the height follows, up to the stated maximum; the width stays', async () => {
    const { width } = await sizeOf(view);
    for (const [asked, given] of [[420, 420], [90, 90], [50_000, 2000], [200, 200]]) {
      await view.notify('ui/notifications/size-changed', { width: 100, height: asked });
      await untilHeight(view, given);
    }
    const { rect } = await scope.surface();
    assert.deepEqual([rect.width, rect.height], [width, 200]);
  });

  await t.test('V-01: a change of theme, seen through a transparent view', async () => {
    const brightness = async () => {
      const { clip } = await scope.surface();
      return app.screenshot(clip).colours()[0].reduce((sum, part) => sum + part) / 3;
    };
    const background = () => view.evaluate((value) => {
      document.body.style.outlineColor = value;
      return getComputedStyle(document.body).outlineColor.match(/\d+/g).map(Number);
    }, contextOf(view).styles.variables['--color-background-primary']);
    for (const [theme, fits] of [['dark', (value) => value < 70], ['light', (value) => value > 200]]) {
      await app.setTheme(theme);
      await until(`the theme ${theme}`, () => contextOf(view).theme === theme);
      await until(`a ${theme} backdrop`, async () => fits(await brightness()));
      await until(`${theme} media queries`, () => view.evaluate((name) => matchMedia(`(prefers-color-scheme: ${name})`).matches, theme));
      assert.deepEqual(app.screenshot((await scope.surface()).clip).colours()[0], await background());
    }
    assert.equal(server.views.length, loads);
  });

  await t.test('V-01: a change of the window', async () => {
    const [{ rect }, before] = [await app.surface(), await sizeOf(view)];
    await app.resize(760, rect.height);
    await until('a narrower view', async () => (await untilMode(view, 'inline')).width < before.width);
    await app.resize(rect.width, rect.height);
    await until('the old width', async () => (await untilMode(view, 'inline')).width === before.width);
  });

  async function assertFrameAndComposerShow() {
    const { clip } = await scope.surface();
    const composer = await (await app.find('textbox', 'Message')).rect();
    const apart = composer.y >= clip.y + clip.height || composer.x + composer.width <= clip.x || composer.x >= clip.x + clip.width;
    assert.ok(apart, 'The view covers the composer.');
    const frames = await Promise.all((await app.findAll('region', /shop/)).map((frame) => frame.rect()));
    assert.ok(frames.some(({ x, y, width }) => y < clip.y && clip.y - y < 120 && x <= clip.x && x + width >= clip.x + clip.width));
  }

  await t.test('A-25, A-27: each mode at the request of the view, with no reload and with frame and composer in sight', async () => {
    await scope.fill('textbox', 'Note', 'kept');
    const sizes = {};
    for (const mode of ['fullscreen', 'pip', 'inline']) {
      assert.equal(await askFor(view, mode), mode);
      if (mode !== 'inline') await view.notify('ui/notifications/size-changed', { height: 77 });
      sizes[mode] = await until(`the room of ${mode}`, async () => {
        const size = await untilMode(view, mode);
        return Object.values(sizes).every(({ width }) => width !== size.width) && (mode === 'inline') === (size.height === 200) && size;
      });
      await assertFrameAndComposerShow();
    }
    assert.ok(sizes.fullscreen.height > 400 && sizes.pip.width < sizes.inline.width, JSON.stringify(sizes));
    assert.equal(await view.evaluate(() => document.querySelector('input').value), 'kept');
    assert.equal((await view.exchange('ui/request-display-mode', { mode: 'hologram' })).error.code, INVALID_PARAMS);
  });

  async function dragBy(handle, x, y) {
    const from = await (await app.waitFor('button', handle)).centre();
    await app.drag(from, { x: from.x + x, y: from.y + y });
  }

  await t.test('V-03: full screen, floating (moved and resized) and pinned, from the frame', async () => {
    await app.click('button', 'Full screen');
    await untilMode(view, 'fullscreen');
    await app.click('button', 'Return to the chat');
    await untilMode(view, 'inline');
    await app.click('button', 'Picture in picture');
    const floating = await until('a floating view', async () => {
      const { width } = await untilMode(view, 'pip');
      const { rect } = await scope.surface();
      return rect.width === width && rect;
    });
    await dragBy('Move view', -150, 40);
    await until('it to move', async () => {
      const { rect } = await scope.surface();
      return rect.x === floating.x - 150 && rect.y === floating.y + 40;
    });
    await dragBy('Resize view', 60, 0);
    await until('it to widen', async () => (await untilMode(view, 'pip')).width === floating.width + 60);
    await app.click('button', 'Return to the chat');
    await app.click('button', 'Pin beside the chat');
    await untilMode(view, 'inline', { fixedHeight: true });
    await stage.say();
    await assertFrameAndComposerShow();
    assert.equal(await view.evaluate(() => document.querySelector('input').value), 'kept');
    assert.equal(server.views.length, loads);
  });

  await t.test('A-25: a view that always wants more than it has comes to rest', async () => {
    const script = () => {
      const report = () => view.notify('ui/notifications/size-changed', { height: innerHeight + 16 });
      addEventListener('resize', report);
      view.ready.then(report);
    };
    const growing = await stage.show({ page: { script } });
    await app.waitForText('its height is being held');
    assert.ok((await sizeOf(growing)).height < 1000);
  });

  await t.test("A-26, A-28: a mode outside the view's list is neither given nor offered", async () => {
    const limited = await stage.show({ page: { appCapabilities: { availableDisplayModes: ['inline', 'pip'] } } });
    assert.deepEqual(limited.host.hostContext.availableDisplayModes, ['inline', 'pip']);
    assert.equal(await askFor(limited, 'fullscreen'), 'inline');
    assert.equal(await app.find('button', 'Full screen'), undefined);
    assert.equal(await askFor(limited, 'pip'), 'pip');
    assert.equal(await askFor(limited, 'fullscreen'), 'pip');
    await untilMode(limited, 'pip');
  });

  await t.test("A-26, S-03: the resource's list beats the view's, and its preferred mode comes first", async () => {
    const preferring = await stage.show({
      page: { appCapabilities: { availableDisplayModes: ['inline', 'pip'] } },
      ui: { availableDisplayModes: ['hologram', 'inline', 'fullscreen'], preferredDisplayMode: 'fullscreen' },
    });
    const { displayMode, availableDisplayModes } = preferring.host.hostContext;
    assert.deepEqual([displayMode, availableDisplayModes], ['fullscreen', ['inline', 'fullscreen']]);
    await until('it to fill the window', async () => (await untilMode(preferring, 'fullscreen')).height > 400);
    assert.equal(await askFor(preferring, 'pip'), 'fullscreen');
  });

  await t.test('A-37, V-02: the frame names the server either way, and has a border only if that is preferred', async () => {
    const edgeColours = async (prefersBorder) => {
      const framed = await stage.show({ ui: { prefersBorder } });
      await app.waitFor('region', /shop/);
      await app.moveTo({ x: 0, y: 0 });
      const { clip } = await app.view(framed).surface();
      return app.screenshot({ x: clip.x - 10, y: clip.y + 40, width: 12, height: 8 }).colours().length;
    };
    assert.ok((await edgeColours(true)) > 1);
    assert.equal(await edgeColours(false), 1);
  });
});
