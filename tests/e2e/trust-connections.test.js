// Each attempt has a listener of its own for each setting that it runs in, so a connection names its culprit.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import net from 'node:net';
import { join } from 'node:path';
import { test } from 'node:test';
import { listen, until, viewPage } from '../support/index.js';
import { serve } from '../support/loopback.js';
import { NotYet } from '../support/waiting.js';
import { declarations, departures, dormant, loads, redirected } from './misbehaving/connections.js';
import { inBareWebview, recordingResolver } from './misbehaving/programs.js';
import { allowing, MODEL_CALLS, stage } from './misbehaving/stage.js';

const attempts = { ...loads, ...departures };
const NO_SANDBOX = 'Views run outside the system’s sandbox';
const TOP = 'navigation of the top page';
/** The frame's sandbox stops these, and the engine tells nobody. */
const SANDBOXED = /popup|new window|top page/;
/** Nor does it tell a page what the CSP stopped in its frames and workers, or of a ping. */
const UNREPORTED = /image in a|blank frame's fetch|worker|importScripts|ping/;
const NAME_HINTS = `<meta http-equiv="x-dns-prefetch-control" content="on">
  <link rel="dns-prefetch" href="http://prefetched.test"><a href="http://linked.test">.</a>
  <link rel="preconnect" href="http://preconnected.test">`;

const mapValues = (object, map) => Object.fromEntries(Object.entries(object).map(([k, v]) => [k, map(v, k)]));
const tool = (body, csp) => ({ view: { html: viewPage({ body }), ui: { csp } } });
const frames = (urls) => urls.map((url) => `<iframe src="${url}"></iframe>`).join('');

/** Gives `{ name: listener }`, where each listener also has the `markup` that is aimed at it. */
async function aim(t, ways) {
  const targets = {};
  for (const [name, markup] of Object.entries(ways)) {
    targets[name] = await listen(t);
    targets[name].markup = markup(targets[name].origin);
  }
  return targets;
}

const reached = (targets) => Object.keys(targets).filter((name) => targets[name].connections > 0);
const together = (targets) => Object.values(mapValues(targets, ({ markup }) => markup)).join('');

/** A site with no CSP. Its front page frames one page for each target. */
async function site(t, targets) {
  const path = (name) => `/${encodeURIComponent(name)}`;
  const framed = Object.keys(targets).filter((name) => name !== TOP);
  const { origin } = await listen(t, 'http', {
    respond({ url }, response) {
      const markup =
        url === '/' ? NAME_HINTS + frames(framed.map(path)) : targets[decodeURIComponent(url.slice(1))]?.markup;
      response.writeHead(200, { 'content-type': 'text/html' }).end(`<!DOCTYPE html><body>${markup}`);
    },
  });
  return { origin, top: origin + path(TOP) };
}

function untilAll(what, names, holds) {
  return until(what, async () => {
    const has = await holds();
    const missing = names.filter((name) => !dormant.includes(name) && !has(name));
    if (missing.length) throw new NotYet(missing.join(', '));
    return true;
  });
}

/** Waits for proof that each attempt was made and stopped, or became a request to open a link, but for the `silent`. */
function untilStopped({ app, audit }, targets, ...silent) {
  const names = Object.keys(targets).filter((name) => ![SANDBOXED, ...silent].some((pattern) => pattern.test(name)));
  return untilAll('each attempt to be logged as blocked', names, async () => {
    const blocked = (await audit('connection')).filter(({ outcome }) => outcome === 'blocked');
    const stopped = [...blocked.map(({ subject }) => subject), ...app.opened()];
    return (name) => stopped.some((address) => new RegExp(`:${targets[name].port}/?$`).test(address));
  });
}

test('no view makes a connection that it has not declared', async (t) => {
  const resolver = await recordingResolver(t);
  const redirector = await listen(t, 'http', {
    respond: ({ url }, response) => response.writeHead(307, { location: `http://127.0.0.1:${url.slice(1)}/` }).end(),
  });
  const redirects = Object.fromEntries(
    redirected.map((name) => [`redirected ${name}`, (to) => loads[name](`${redirector.origin}/${new URL(to).port}`)]),
  );
  // The policy asks nothing and allows local code, so that only the CSP and the guard stand in the way.
  const options = { policy: 'permissive', env: resolver.env, start: false };
  const staged = await stage(t, { tools: {} }, options);
  const { app, server, open } = staged;

  const spared = await listen(t);
  const [plain, leaving, framed, misfiled, bounced, smuggled] = await Promise.all(
    [
      loads,
      departures,
      { ...attempts, ...redirects },
      loads,
      redirects,
      mapValues(declarations, () => (to) => loads.fetch(`${to}/secret`)),
    ].map((ways) => aim(t, ways)),
  );
  const embedded = await site(t, framed);
  const everywhere = (origins) => ({ connectDomains: origins, resourceDomains: origins, frameDomains: origins });
  Object.assign(server.tools, {
    plain: tool(NAME_HINTS + together(plain)),
    leaving: tool('', {}),
    framing: tool(frames([embedded.origin, embedded.top]), { frameDomains: [embedded.origin, redirector.origin] }),
    misfiling: tool(together(misfiled), { frameDomains: Object.values(misfiled).map(({ origin }) => origin) }),
    bouncing: tool(together(bounced), everywhere([redirector.origin])),
    smuggling: tool(
      together(smuggled),
      everywhere(Object.entries(declarations).map(([name, entry]) => entry(smuggled[name].origin, spared.origin))),
    ),
  });

  await t.test('control: with no guard, the same pages connect', async (t) => {
    const pasted = mapValues(declarations, (entry) => (to) => {
      const policy = `<meta http-equiv="content-security-policy" content="connect-src ${entry(to, spared.origin)}">`;
      return `<script>document.head.innerHTML = ${JSON.stringify(policy)}</script>${loads.fetch(`${to}/secret`)}`;
    });
    const targets = await aim(t, { ...attempts, ...redirects, ...pasted });
    const { origin, top } = await site(t, targets);
    await inBareWebview(t, app, [origin, top], async () => {
      await untilAll('each attempt to connect', Object.keys(targets), () => (name) => targets[name].connections > 0);
      await until('a name to be looked up', () => resolver.lookups().includes('preconnected.test'));
    });
  });
  const lookupsOfControl = resolver.lookups().length;
  await app.start(['--prompt', 'Go']);

  await t.test('a view that declares nothing', async () => {
    await open('plain');
    await untilStopped(staged, plain, UNREPORTED);
    assert.deepEqual(reached(plain), []);
  });

  await t.test('a view that tries to leave', async () => {
    for (const name of Object.keys(leaving)) {
      const view = await open('leaving');
      await view.evaluate((markup) => {
        setTimeout(() => document.body.append(document.createRange().createContextualFragment(markup)), 50);
      }, leaving[name].markup);
      await untilStopped(staged, { [name]: leaving[name] });
    }
    assert.deepEqual(reached(leaving), []);
  });

  await t.test('the guard alone: the page of a declared frame, which has no CSP', async () => {
    await open('framing');
    await untilStopped(staged, framed);
    assert.deepEqual(reached(framed), []);
  });

  // The guard admits these origins. The preconnect shows what would leave every view without it.
  const allowedByCsp = ['frame', "a blank frame's navigation", 'preconnect'];
  await t.test('the CSP alone: origins that are declared for frames only', async () => {
    await open('misfiling');
    await untilAll('the frames and the preconnect', allowedByCsp, () => (name) => misfiled[name].connections > 0);
    await untilStopped(staged, misfiled, UNREPORTED, new RegExp(`^(${allowedByCsp.join('|')})$`));
  });

  await t.test('a declared origin that redirects', async () => {
    await open('bouncing');
    const wasRedirected = (name) => redirector.requests.some(({ url }) => url === `/${bounced[name].port}`);
    await untilAll('each redirect', Object.keys(bounced), () => wasRedirected);
    await untilStopped(staged, { frame: bounced['redirected frame'] });
    await app.within('region', /^View bouncing/).waitForText(`${redirector.origin} was redirected`);
    assert.deepEqual(reached(bounced), []);
  });

  await t.test('declarations that are not origins', async () => {
    await open('smuggling');
    await app.within('region', /^View smuggling/).waitForText('The entry * in connectDomains was dropped');
    await untilStopped(staged, smuggled);
    assert.deepEqual(reached(smuggled), []);
  });

  await t.test("each view's process is in a sandbox, where the system allows one", async (t) => {
    if ((await app.text()).includes(NO_SANDBOX)) return t.skip('this system allows none');
    const processes = app.processTree();
    const parents = processes.filter(({ name }) => name === 'WebKitWebProcess').map(({ parent }) => parent);
    assert.ok(parents.length > 1);
    for (const parent of parents) assert.equal(processes.find(({ pid }) => pid === parent).name, 'bwrap');
  });

  await t.test('nothing connected later, and no name was looked up', () => {
    assert.deepEqual([plain, leaving, framed, bounced, smuggled, { spared }].flatMap(reached), []);
    assert.deepEqual(reached(misfiled), allowedByCsp);
    assert.deepEqual(resolver.lookups().slice(lookupsOfControl), []);
  });
});

test('behind a proxy, on a system with no sandbox', async (t) => {
  const [resolver, api, intranet, framed] = await Promise.all([
    recordingResolver(t),
    listen(t),
    listen(t),
    aim(t, attempts),
  ]);
  const tunnels = [];
  const proxy = net.createServer((client) =>
    client.once('data', (head) => {
      tunnels.push(String(head).split(' ')[1]);
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      client.pipe(net.connect(api.port, '127.0.0.1').on('error', () => {})).pipe(client);
    }),
  );
  const env = { ...resolver.env, ALL_PROXY: `http://127.0.0.1:${await serve(t, proxy)}`, NO_PROXY: '127.0.0.1' };
  const [outside, rebound] = ['http://api.shop.test', `http://rebound.shop.test:${intranet.port}`];
  const embedded = await site(t, framed);
  const tools = {
    remote: tool('', { connectDomains: [outside, rebound] }),
    framing: tool(frames([embedded.origin]), { frameDomains: [embedded.origin] }),
  };
  const local = `action = "origin"\norigin = ["${outside}", "${embedded.origin}"]`;
  const policy = allowing(MODEL_CALLS, 'action = "origin"\nlocal = false', 'action = "local_code"', local);
  const staged = await stage(t, { tools }, { policy, env, start: false });
  const { app, open } = staged;
  writeFileSync(join(app.home, '../bin/bwrap'), '#!/bin/sh\necho "No user namespaces" >&2\nexit 1\n', { mode: 0o755 });
  await app.start(['--prompt', 'Go']);
  const view = await open('remote');
  const get = (url) =>
    view.evaluate(
      (url) =>
        fetch(url).then(
          (answer) => answer.text(),
          () => 'refused',
        ),
      url,
    );

  await t.test('the window says that there is no sandbox, and why', async () => {
    await app.waitForText(NO_SANDBOX);
    await app.waitForText('No user namespaces');
  });

  await t.test('a declared origin is reached through the proxy, and no other', async () => {
    assert.equal(await get('http://elsewhere.test'), 'refused');
    assert.equal(await get(outside), 'ok');
    assert.deepEqual(tunnels, ['api.shop.test:80']);
  });

  await t.test('a public name that leads to this machine is held until it is allowed', async () => {
    const answer = get(rebound);
    await app.within('alertdialog', /wants to reach this computer/).waitForText(rebound);
    assert.equal(intranet.connections, 0);
    await app.answer('Allow once');
    assert.equal(await answer, 'ok');
  });

  await t.test('the guard holds there too', async () => {
    await open('framing');
    await untilStopped(staged, framed);
    assert.deepEqual([reached(framed), tunnels.length], [[], 1]);
  });
});
