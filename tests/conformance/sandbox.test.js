// The frame, the origin and the Content Security Policy. Every address here is a listener of the test's own.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { test } from 'node:test';
import { call, listen, until, viewPage } from '../support/index.js';
import { examplesOf } from '../support/manual.js';
import { openStage } from './stage.js';

const ORIGIN = examplesOf('docs/writing-apps.md', 'http')[0].replace('Access-Control-Allow-Origin:', '').trim();
const FILES = {
  '/script': ['text/javascript', ''],
  '/style': ['text/css', 'p {}'],
  '/image': ['image/svg+xml', '<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>'],
  '/frame': ['text/html', '<script>parent.postMessage("framed", "*")</script>'],
};

function respond({ url }, response) {
  const [type, body] = FILES[url] ?? ['text/plain', 'ok'];
  response.setHeader('content-type', type).end(body);
}

/** Runs in the view: tries each way to use an origin, and gives those that worked. */
async function waysTo(origin) {
  const add = (tag, fields) => document.body.appendChild(Object.assign(document.createElement(tag), fields));
  const loads = (tag, fields) =>
    new Promise((resolve) => add(tag, { ...fields, onload: () => resolve(true), onerror: () => resolve(false) }));
  const blocked = (directive) =>
    new Promise((resolve) =>
      addEventListener('securitypolicyviolation', (event) => event.effectiveDirective === directive && resolve(false)),
    );
  const ways = {
    fetch: () => fetch(`${origin}/data`).then(() => true, () => false),
    script: () => loads('script', { src: `${origin}/script` }),
    style: () => loads('link', { rel: 'stylesheet', href: `${origin}/style` }),
    image: () => loads('img', { src: `${origin}/image` }),
    frame() {
      const spoke = new Promise((resolve) => addEventListener('message', ({ data }) => data === 'framed' && resolve(true)));
      const outcome = Promise.race([spoke, blocked('frame-src')]);
      add('iframe', { src: `${origin}/frame` });
      return outcome;
    },
    base() {
      const base = document.head.appendChild(Object.assign(document.createElement('base'), { href: `${origin}/` }));
      const took = document.baseURI === `${origin}/`;
      base.remove();
      return took;
    },
  };
  const worked = [];
  for (const [name, attempt] of Object.entries(ways)) if (await attempt()) worked.push(name);
  return worked;
}

/** Runs in the view: the policy as the engine holds it, and whether it blocks a plug-in object. */
function enforcedPolicy() {
  return new Promise((resolve) => {
    addEventListener('securitypolicyviolation', ({ effectiveDirective, originalPolicy }) => {
      if (effectiveDirective === 'object-src') resolve(originalPolicy);
    });
    document.body.append(Object.assign(document.createElement('object'), { data: 'data:text/html,plug-in' }));
  });
}

const directivesOf = (policy) => Object.fromEntries(policy.split('; ').map((directive) => directive.split(/ (.*)/, 2)));

test('the sandbox of a view', async (t) => {
  const policy = { toml: 'fallback = "allow"\n[[rule]]\naction = "local_code"\ndecision = "ask"' };
  const stage = await openStage(t, { policy });
  const { app } = stage;
  const [api, files, frames, bases, stranger] = await Promise.all([1, 2, 3, 4, 5].map(() => listen(t, 'http', { respond })));
  const plain = await stage.show({ page: { body: '<form><button>Order</button></form>' } });

  await t.test('A-06, A-12, D-03: the view is in a frame, cut off from the page around it and from the shell', async () => {
    const seen = await plain.evaluate(() => {
      const failure = (attempt) => {
        try {
          attempt();
        } catch (error) {
          return error.name;
        }
      };
      return {
        origin: location.origin,
        ancestors: [...location.ancestorOrigins],
        parentDocument: failure(() => parent.document.body),
        topNavigation: failure(() => (top.location = 'about:blank')) ?? 'ignored',
        nativeGlobals: ['__TAURI__', '__TAURI_INTERNALS__', 'ipc'].filter((name) => name in window),
        policyElements: document.querySelectorAll('meta[http-equiv]').length,
      };
    });
    assert.deepEqual(seen, {
      origin: ORIGIN,
      ancestors: ['vitrine-view://frame'],
      parentDocument: 'SecurityError',
      topNavigation: 'SecurityError',
      nativeGlobals: [],
      policyElements: 0,
    });
  });

  await t.test('A-13: scripts, a secure origin with storage, and form events', async () => {
    const seen = await plain.evaluate(async () => {
      const database = await new Promise((resolve, reject) =>
        Object.assign(indexedDB.open('notes'), { onsuccess: ({ target }) => resolve(target.result), onerror: reject }),
      );
      window.submitted = new Promise((resolve) => (document.forms[0].onsubmit = () => resolve(true)));
      return [isSecureContext, window.origin, database.name, document.compatMode, document.documentElement.lang];
    });
    assert.deepEqual(seen, [true, ORIGIN, 'notes', 'CSS1Compat', 'en']);
    await app.view(plain).click('button', 'Order');
    assert.equal(await plain.evaluate(() => window.submitted), true);
  });

  await t.test('A-08, A-15, D-03: the default policy, as the engine enforces it', async () => {
    assert.deepEqual(directivesOf(await plain.evaluate(enforcedPolicy)), {
      'default-src': "'none'",
      'script-src': "'self' 'unsafe-inline'",
      'style-src': "'self' 'unsafe-inline'",
      'img-src': "'self' data:",
      'media-src': "'self' data:",
      'font-src': "'none'",
      'connect-src': "'none'",
      'frame-src': "'none'",
      'object-src': "'none'",
      'form-action': "'none'",
      'base-uri': "'self'",
    });
    assert.deepEqual(await plain.evaluate(waysTo, stranger.origin), []);
  });

  const csp = {
    connectDomains: [api.origin, api.origin.replace('http', 'ws'), `${stranger.origin}; script-src *`],
    resourceDomains: [files.origin],
    frameDomains: [frames.origin],
    baseUriDomains: [bases.origin],
  };
  const html = viewPage();
  const declaring = await stage.show({ page: html, ui: { csp, domain: 'shop.example.com' } });

  await t.test('A-07, A-15: each list opens its own ways and no others', async () => {
    assert.deepEqual(await declaring.evaluate(waysTo, api.origin), ['fetch']);
    assert.deepEqual(await declaring.evaluate(waysTo, files.origin), ['script', 'style', 'image']);
    assert.deepEqual(await declaring.evaluate(waysTo, frames.origin), ['frame']);
    assert.deepEqual(await declaring.evaluate(waysTo, bases.origin), ['base']);
    const echo = (url) =>
      new Promise((resolve, reject) => {
        const socket = new WebSocket(url);
        Object.assign(socket, { onopen: () => socket.send('hello'), onmessage: ({ data }) => resolve(data), onerror: reject });
      });
    assert.equal(await declaring.evaluate(echo, csp.connectDomains[1]), 'hello');
  });

  await t.test('A-09: an undeclared origin sees no connection, and an entry that is no origin is dropped', async () => {
    assert.deepEqual(await declaring.evaluate(waysTo, stranger.origin), []);
    await declaring.evaluate((url) => fetch(url).then(() => {}), api.origin);
    assert.equal(stranger.connections, 0);
    const granted = declaring.host.hostCapabilities.sandbox.csp;
    assert.deepEqual(granted, { ...csp, connectDomains: csp.connectDomains.slice(0, 2) });
  });

  await t.test('V-07: requests carry that origin, whatever `domain` asks for', () => {
    assert.deepEqual([...new Set(api.requests.map(({ headers }) => headers.origin))], [ORIGIN]);
  });

  await t.test('A-10, A-36: the audit log has the enforced policy and the hash of the HTML', async () => {
    const [{ detail }] = (await stage.audit(declaring.uri)).filter(({ kind }) => kind === 'view');
    assert.equal(detail.csp, await declaring.evaluate(enforcedPolicy));
    assert.equal(detail.sha256, createHash('sha256').update(html).digest('hex'));
  });

  await t.test("D-01: the list entry's metadata counts when the content has none, and never the tool's", async () => {
    const reaching = ({ origin }) => ({ ui: { csp: { connectDomains: [origin] } } });
    const reached = async (uri, content) => {
      const view = await stage.show({
        tool: { view: undefined, _meta: { ui: { resourceUri: uri, ...reaching(stranger).ui } } },
        resources: { [uri]: { text: html, _meta: content, listing: { _meta: reaching(files) } } },
      });
      const reaches = (origins) => Promise.all(origins.map((origin) => fetch(origin).then(() => true, () => false)));
      return view.evaluate(reaches, [api.origin, files.origin, stranger.origin]);
    };
    assert.deepEqual(await reached('ui://shop/listed'), [false, true, false]);
    assert.deepEqual(await reached('ui://shop/both', reaching(api)), [true, false, false]);
  });

  const localCode = {
    eval: (seen = true) => eval('seen') && seen,
    function: () => new Function('seen', 'return seen')(true),
    asyncFunction: () => (async () => {}).constructor('seen', 'return seen')(true),
    wasm: async () => !!(await WebAssembly.instantiate(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]))).instance,
    worker: () =>
      new Promise((resolve, reject) => {
        const worker = new Worker(URL.createObjectURL(new Blob(['postMessage(true)'], { type: 'text/javascript' })));
        Object.assign(worker, { onmessage: ({ data }) => resolve(data), onerror: reject });
      }),
    blobFetch: async () => (await (await fetch(URL.createObjectURL(new Blob(['mine'])))).text()) === 'mine',
  };

  let before;
  await t.test('V-05: each kind of local code is blocked and offered, though the view catches the error', async () => {
    for (const attempt of Object.values(localCode)) {
      before = await stage.show({ page: { script: 'try { new Function(""); } catch {} confirm("Sure?");' } });
      await app.waitForText('window.confirm');
      assert.equal(await app.find('button', 'Allow local code'), undefined, 'A mere feature test is no need.');
      await assert.rejects(before.evaluate(attempt));
      await app.waitFor('button', 'Allow local code');
    }
  });

  await t.test('V-05: after the click each kind works, with no more network, and the next call remembers it', async () => {
    const after = await stage.viewAfter(() => app.click('button', 'Allow local code'));
    for (const [name, attempt] of Object.entries(localCode)) assert.equal(await after.evaluate(attempt), true, name);
    assert.deepEqual(await after.evaluate(waysTo, stranger.origin), []);
    assert.equal(stranger.connections, 0);

    const later = await stage.viewAfter(() => stage.say(call(before.tool)));
    assert.equal(await later.evaluate(localCode.eval), true);
    await app.idle();
  });

  await t.test('A-06, A-37: a view in an endless loop holds up neither the chat nor its own removal', async () => {
    const view = await stage.show({ page: { body: '<button onclick="for (;;);">Spin</button>' } });
    await app.view(view).click('button', 'Spin');
    const { text } = await stage.say();
    assert.match(text, /More/);
    const processes = app.processTree().length;
    await app.click('button', 'Stop view');
    await until('its process to end', () => app.processTree().length < processes);
  });
});
