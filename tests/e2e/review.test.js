// `vitrine test`. No workspace here has a display, so each run starts its own.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { JSDOM } from 'jsdom';
import { PNG } from 'pngjs';
import { binary, demoServer, fixtureServer, listen, officialServer, until, viewPage, workspace } from '../support/index.js';
import { start } from '../support/processes.js';

const TOKEN = 'ghp_Zx81KqL0w7Rt5VbN3mYc9DfH2sJa';
const BLANK_PDF = `%PDF-1.4
1 0 obj << /Type /Catalog /Pages 2 0 R >> endobj
2 0 obj << /Type /Pages /Kids [3 0 R] /Count 1 >> endobj
3 0 obj << /Type /Page /Parent 2 0 R /MediaBox [0 0 300 200] >> endobj
trailer << /Root 1 0 R >>`;
const page = (options) => viewPage({ channel: false, ...options });
const text = (words) => [{ type: 'text', text: words }];
const pears = () => 'Three pears are in stock.';

async function run(home, ...args) {
  const { code, stdout, stderr } = await home.cli(['test', ...args, '--json']);
  assert.ok(stdout, stderr);
  const report = JSON.parse(stdout);
  assert.equal(code, report.ok ? 0 : 1, stderr);
  assert.equal(report.ok, !report.findings.some(({ level }) => level === 'error'));
  return report;
}

/** `expected` has a pattern for the message under each "level code". */
function assertFindings(findings, expected) {
  const names = findings.map(({ level, code }) => `${level} ${code}`);
  assert.deepEqual([...new Set(names)].sort(), Object.keys(expected).sort(), JSON.stringify(findings, null, 1));
  for (const [name, pattern] of Object.entries(expected)) {
    assert.match(findings.flatMap(({ message }, index) => (names[index] === name ? message : [])).join('\n'), pattern);
  }
}

describe('vitrine test', { concurrency: 2 }, () => {
  test('reports the errors of a running view, as JUnit too, and lets nothing out', async (t) => {
    const outside = await listen(t, 'http');
    const script = `
      view.ready.then(() => {
        view.post({ jsonrpc: '1.0', id: 9, method: 'ping' });
        view.post('hello');
        fetch('${outside.origin}/stock').catch(() => {});
        Promise.reject(new Error('No <stock> & \\u001b[2J no luck'));
        setTimeout(() => missing(), 700);
      });`;
    const shop = await fixtureServer(t, { tools: { show: { view: page({ script }), handler: pears } } });
    const home = workspace(t, { servers: { shop } });
    assertFindings((await run(home, 'shop/show')).findings, {
      'error invalid-message': /`jsonrpc` must be "2\.0"[^]*It is not JSON-RPC/,
      'error blocked-origin': new RegExp(`Add "connectDomains": \\["${outside.origin}"\\]`),
      'error unhandled-rejection': /No <stock> &/,
      'error script-error': /Can't find variable: missing.*line \d+/,
    });
    assert.equal(outside.connections, 0);

    const { code, stdout } = await home.cli(['test', 'shop/show', '--junit']);
    assert.equal(code, 1);
    const { document } = new JSDOM(stdout, { contentType: 'text/xml' }).window;
    assert.equal(document.querySelector('testsuite').getAttribute('failures'), '1');
    assert.match(document.querySelector('testcase[name="shop/show"] failure').textContent, /No <stock> & \\u\{001B\}/);
  });

  test('warns without failing, under the spec’s CSP whatever the policy', async (t) => {
    const script = () => {
      view.on('ui/resource-teardown', () => new Promise(() => {}));
      const measure = () => view.notify('ui/notifications/size-changed', { height: innerHeight + 10 });
      view.ready.then(() => {
        addEventListener('resize', measure);
        measure();
        view.post({ type: 'context-update' });
        view.notify('vitrine/storage', { clear: false, changes: { all: 'x'.repeat(6 << 20) } });
        window.eval('1 + 1');
      });
    };
    const body = '<button id="bare"></button><button>Buy</button><label>Count <input></label><input name="note"><button hidden></button>';
    const ui = { csp: { connectDomains: ['https://unused.example', 'nonsense'] }, permissions: { camera: {} }, domain: 'x', colour: 1 };
    const rows = Array.from({ length: 300 }, (_, id) => ({ id, name: `Pear ${id}` }));
    const shop = await fixtureServer(t, {
      tools: {
        show: {
          _meta: { 'ui/resourceUri': 'ui://shop/view' },
          handler: () => ({ content: text(JSON.stringify(rows)), structuredContent: { rows, user: { note: TOKEN } } }),
        },
      },
      resources: { 'ui://shop/view': { text: page({ body, script }), _meta: { ui } } },
    });
    const report = await run(workspace(t, { servers: { shop }, policy: 'permissive' }), 'shop/show');
    assertFindings(report.findings, {
      'warning deprecated-metadata': /_meta\.ui\.resourceUri/,
      'warning unknown-metadata': /colour/,
      'warning host-specific-metadata': /domain/,
      'warning dropped-csp-entry': /nonsense/,
      'warning unused-origin': /https:\/\/unused\.example/,
      'warning unused-permission': /camera/,
      'warning needs-local-code': /eval/,
      'warning other-dialect': /\{type: …\}/,
      'warning storage-full': /localStorage/,
      'warning bulky-result': /summary/,
      'warning likely-credential': /^result\.structuredContent\.user\.note /,
      'warning unanswered-teardown': /ui\/resource-teardown/,
      'warning runaway-size': /100vh/,
      'warning unnamed-control': /for <button id="bare">, <input name="note">\. /,
    });
    assert.ok(!JSON.stringify(report).includes(TOKEN));
  });

  test('reviews a whole server without calling a tool', async (t) => {
    const eager = page({ script: () => view.ready.then(() => view.request('tools/call', { name: 'plain' })) });
    const at = (resourceUri) => ({ _meta: { ui: { resourceUri } } });
    const shop = await fixtureServer(t, {
      tools: {
        plain: {},
        eager: { view: eager },
        missing: at('ui://shop/nowhere'),
        scheme: at('https://shop.example/view'),
        mime: { view: { html: page(), mimeType: 'text/html' } },
        renamed: at('ui://shop/renamed'),
        silent: { view: '<p>Hello</p>' },
        halfway: { view: page({ handshake: false, script: () => view.request('ui/initialize', {}) }) },
      },
      resources: { 'ui://shop/renamed': { uri: 'ui://shop/other', text: page() }, 'ui://shop/spare': { blob: '%%' } },
    });
    const report = await run(workspace(t, { servers: { shop }, policy: 'permissive' }), 'shop');
    assert.deepEqual(
      report.findings.map(({ tool, view, code }) => `${tool ?? view} ${code}`),
      ['missing missing-resource', 'scheme wrong-uri', 'mime wrong-mime-type', 'renamed wrong-uri', 'silent no-initialize', 'halfway no-initialized', 'ui://shop/spare unusable-resource'],
    );
    assert.equal(report.tested.length, 9);
    assert.deepEqual(shop.calls(), []);
  });

  test('passes the gate: with no terminal what would be asked is refused, and with one it is asked', async (t) => {
    const api = await listen(t, 'http');
    const script = `view.ready.then(() => { fetch('${api.origin}'); view.request('tools/call', { name: 'buy' }); });`;
    const show = { view: { html: page({ script }), ui: { csp: { connectDomains: [api.origin] } } }, handler: () => 'Showing the widget.' };
    const [shop, other] = [await fixtureServer(t, { tools: { show, buy: {} } }), await fixtureServer(t, {})];
    const home = workspace(t, { servers: { shop, other } });
    assertFindings((await run(home, 'shop/show')).findings, {
      'warning not-granted': new RegExp(api.origin),
      'warning request-refused': /tools\/call.*no terminal/,
      'warning no-text-fallback': /says only "Showing the widget\."/,
    });
    assert.deepEqual([api.connections, shop.calls('buy').length, other.starts.length], [0, 0, 0]);
    assert.match((await home.cli(['audit'])).stdout, /sent +shop show/);

    const command = ['--quiet', '--return', '--command', 'exec "$VITRINE" test shop/show', '/dev/null'];
    const terminal = start('script', command, { env: { ...home.env, VITRINE: binary } });
    const seen = () => terminal.output.stdout;
    for (const [index, question] of [api.origin, 'its view wants to call buy'].entries()) {
      await until(`a question about ${question}`, () => seen().includes(question) && seen().split('Allow?').length === index + 2);
      terminal.stdin.write('y\n');
    }
    await until('the report', () => seen().includes('0 errors, 1 warning'));
    assert.deepEqual([api.requests.length, shop.calls('buy').length], [1, 1]);
  });

  test('draws the view at a theme and width, as a lesser host', async (t) => {
    const script = () =>
      view.ready.then(async ({ hostContext: { theme, locale, styles }, hostCapabilities }) => {
        const { error } = await view.exchange('tools/list');
        const isLesser = !hostCapabilities.serverTools && error.code === -32601;
        const isDark = theme === 'dark' && matchMedia('(prefers-color-scheme: dark)').matches;
        if (!isLesser || !isDark || locale !== 'de-DE' || !window.eval('true')) throw new Error('Wrong host');
        document.body.style.cssText = `margin: 0; height: 90px; background: ${styles.variables['--color-text-success']}`;
        view.notify('ui/notifications/size-changed', { height: 90 });
      });
    const shop = await fixtureServer(t, { tools: { show: { view: page({ script }), handler: ({ item }) => `One ${item}` } } });
    const home = workspace(t, { servers: { shop } });
    const options = ['--theme', 'dark', '--width', '333', '--locale', 'de-DE', '--without', 'serverTools', '--local-code'];
    const { code, stdout, stderr } = await home.cli(['test', 'shop/show', '--args', '{"item":"pear"}', '--screenshot', 'view.png', ...options]);
    assert.deepEqual([code, stdout], [0, 'shop/show: ok\n0 errors, 0 warnings\n'], stderr);
    assert.deepEqual(shop.calls()[0].arguments, { item: 'pear' });
    const { width, height, data } = PNG.sync.read(readFileSync(join(home.home, 'view.png')));
    assert.deepEqual([width, height, ...data.subarray(-4)], [333, 90, 0x7f, 0xd1, 0x9c, 255]);
    await until('its display and processes to end', () => home.processes().length === 0);
  });

  test('tells a fault from a command that cannot be used', async (t) => {
    const inputSchema = { type: 'object', required: ['item'] };
    const tools = { plain: { handler: () => ({ content: text('Out of pears'), isError: true }) }, show: { view: page(), inputSchema }, wipe: {} };
    const broken = { command: 'sh', args: ['-c', 'echo "No licence file" >&2; exit 3'] };
    const policy = { toml: 'fallback = "ask"\n[[rule]]\naction = "call"\ntool = "wipe"\ndecision = "deny"' };
    const home = workspace(t, { servers: { shop: await fixtureServer(t, { tools }), broken }, policy });
    assertFindings((await run(home, 'broken')).findings, { 'error server-failed': /No licence file/ });
    assertFindings((await run(home, 'shop/plain')).findings, { 'error no-view': /resourceUri/, 'error tool-failed': /Out of pears/ });
    assertFindings((await run(home, 'shop/wipe')).findings, { 'error call-refused': /policy/ });
    for (const [args, reason] of [
      [['shop/nothing'], /no tool called nothing\. It has: plain, show, wipe/],
      [['shop/show'], /"item" is a required property/],
    ]) {
      const { code, stderr } = await home.cli(['test', ...args]);
      assert.equal(code, 2);
      assert.match(stderr, reason);
    }
    const bare = start('env', ['PATH=/nowhere', binary, 'test', 'shop/plain'], { env: home.env });
    await until('what to install', () => bare.output.stderr.includes('apt install xvfb'));
    assert.equal(await bare.exited, 2);
  });

  test('ends a view that hangs', async (t) => {
    const script = "view.on('ui/notifications/tool-result', () => { for (;;); });";
    const home = workspace(t, { servers: { shop: await fixtureServer(t, { tools: { show: { view: page({ script }), handler: pears } } }) } });
    assertFindings((await run(home, 'shop/show')).findings, { 'error view-stopped': /endless loop/ });
    await until('its processes to end', () => home.processes().length === 0);
  });

  test('finds nothing in the demo', async (t) => {
    const home = workspace(t, { servers: { demo: demoServer } });
    const { findings, tested } = await run(home, 'demo');
    assert.deepEqual(findings, []);
    const apps = tested.filter(({ view }) => view);
    assert.ok(apps.length >= 3);
    for (const { tool } of apps) assert.deepEqual((await run(home, `demo/${tool}`)).findings, [], tool);
  });

  test('runs a view whose script has 12 MB, as the page that it wrote', async (t) => {
    const script = `/* ${'é中 filler '.repeat(900_000)} */
      if (document.querySelector('script[src]')) throw new Error('The host left a script behind.');`;
    const shop = await fixtureServer(t, { tools: { large: { view: viewPage({ script, channel: false }) } } });
    const { findings } = await run(workspace(t, { servers: { shop } }), 'shop/large');
    assert.deepEqual(findings.filter(({ level }) => level === 'error'), []);
  });

  test('finds no error in the twelve official views', async (t) => {
    const tools = {
      'basic-vanillajs': 'get-time',
      'basic-react': 'get-time',
      'budget-allocator': 'get-budget-data',
      'cohort-heatmap': 'get-cohort-data',
      'customer-segmentation': 'get-customer-data',
      'scenario-modeler': 'get-scenario-data',
      'system-monitor': 'get-system-info',
      shadertoy: 'render-shadertoy',
      threejs: 'show_threejs_scene',
      pdf: 'display_pdf',
      'sheet-music': 'play-sheet-music',
      transcript: 'transcribe',
    };
    // Under the default policy and with no terminal, none of them gets the origins that it declares.
    const home = workspace(t);
    const url = join(home.home, 'blank.pdf');
    writeFileSync(url, BLANK_PDF);
    const entryOf = (name) => [name, name === 'pdf' ? officialServer(name, url) : officialServer(name)];
    home.writeSettings({ servers: Object.fromEntries(Object.keys(tools).map(entryOf)) });
    for (const [name, tool] of Object.entries(tools)) {
      const { findings } = await run(home, `${name}/${tool}`, '--args', JSON.stringify(name === 'pdf' ? { url } : {}));
      assert.deepEqual(findings.filter(({ level }) => level === 'error'), [], name);
    }
  });
});
