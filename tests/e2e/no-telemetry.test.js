// Left to itself, the app connects to nothing. strace watches it and all that it starts, from their first instruction.
import assert from 'node:assert/strict';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fixtureServer, launch, listen, until, viewPage } from '../support/index.js';
import { atEnd } from '../support/waiting.js';
import { isolatedTest } from './connecting/isolated.js';

// With -DD the app stays the process that was started. -Y names the process of each call.
const STRACE = ['strace', '-DD', '-f', '-Y', '-qq', '--seccomp-bpf', '--signal=none', '--string-limit=1'];
const CALLS = '--trace=connect,sendto,sendmsg,sendmmsg';
/** An address on a network, or the socket of a daemon that looks up names. */
const OUTWARD = /sa_family=AF_(INET|PACKET)|sun_path="[^"]*(systemd\/resolve|avahi)/;

isolatedTest('the app makes no connection that the user did not set up', async (t) => {
  const folder = mkdtempSync(join(tmpdir(), 'vitrine-trace-'));
  atEnd(t, () => rmSync(folder, { recursive: true }));
  const trace = () => readFileSync(join(folder, 'trace'), 'utf8').split('\n');
  const outward = () => trace().filter((call) => OUTWARD.test(call));
  const app = await launch(t, { settings: null, under: [...STRACE, CALLS, '-o', join(folder, 'trace')] });
  const settings = app.within('navigation', 'Sections');

  await t.test('on its first launch, in a demo view, or on any page of the settings', async () => {
    await app.within('region', 'Apps').click('button', 'Analyze sales');
    await app.views.click('button', 'Europe');
    await app.waitFor('button', 'Context from Analyze sales');
    await app.press('ctrl+comma');
    await settings.waitFor('button', 'About');
    for (const section of await settings.findAll('button')) await section.click();
    await app.waitForText(join(app.dataDir, 'vitrine.log'));
    assert.deepEqual(outward(), []);
  });

  await t.test('or when the diagnostics are copied, in the settings or from the palette', async () => {
    await app.click('button', 'Copy diagnostics');
    await app.waitForText('Diagnostics copied.');
    await app.click('button', 'Copy: Version');
    await app.waitFor('button', 'Copied');
    await app.click('button', 'New chat');
    await app.press('ctrl+shift+p');
    await app.waitFor('option', 'New chat');
    await app.type('copy diagn');
    await app.press('Return');
    await app.gone('dialog');
    const composer = await app.click('textbox', 'Message');
    await until('the diagnostics to be pasted', async () => {
      await app.press('ctrl+a', 'ctrl+v');
      return /^Vitrine [\d.]+\n[^]+- demo \(vitrine\): ok[^]+started with its window/.test(await composer.text());
    });
    assert.deepEqual(outward(), []);
  });

  await t.test('or when it ends', async () => {
    assert.equal(await app.quit(), 0);
    assert.deepEqual(outward(), []);
    for (const name of ['WebKitWebProces', 'WebKitNetworkPr']) assert.ok(trace().some((call) => call.includes(`<${name}>`)), name);
  });

  await t.test('whereas what the user does set up is seen, be it a server or the origin of a view', async () => {
    const site = await listen(t, 'http');
    const view = { html: viewPage({}), ui: { csp: { connectDomains: [site.origin] } } };
    const shop = await fixtureServer(t, { transport: 'http', tools: { show: { view }, bad: { view: { html: '', mimeType: 'text/planted' } } } });
    app.writeSettings({ servers: { shop }, policy: 'permissive', settings: undefined });
    await app.start(['--open', 'shop/show']);
    await (await shop.nextView()).evaluate(async (origin) => (await fetch(origin)).text(), site.origin);
    const ports = new Set(outward().map((call) => Number(call.match(/htons\((\d+)\)/)[1])));
    // The third is the view's guard, which the engine's own process reaches.
    assert.equal(ports.size, 3, outward().join('\n'));
    assert.ok(ports.has(site.port) && ports.has(Number(new URL(shop.entry.url).port)));

    await app.cli(['--open', 'shop/bad']);
    const log = () => readFileSync(join(app.dataDir, 'vitrine.log'), 'utf8');
    await until('a failed view to be logged', () => log().includes('The view of shop/bad failed: wrong-mime-type\n'));
  });
});
