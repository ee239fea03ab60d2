import assert from 'node:assert/strict';
import { test } from 'node:test';
import { call, fixtureServer, launch, listen, scriptedModel, viewPage } from '../support/index.js';

const PIXEL = '<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>';

function respond({ url }, response) {
  const [type, body] = url === '/image' ? ['image/svg+xml', PIXEL] : ['text/javascript', '"served"'];
  response.writeHead(200, { 'content-type': type }).end(body);
}

/** Runs in the view, and says which ways of reaching the origin worked. */
async function tryReaching(origin) {
  const element = (tag, src) =>
    new Promise((onload, onerror) =>
      document.body.append(Object.assign(document.createElement(tag), { src, onload, onerror })),
    );
  const ways = {
    fetch: () => fetch(`${origin}/fetch`),
    socket: () =>
      new Promise((onopen, onerror) =>
        Object.assign(new WebSocket(`${origin.replace('http', 'ws')}/socket`), { onopen, onerror }),
      ),
    image: () => element('img', `${origin}/image`),
    script: () => element('script', `${origin}/script`),
  };
  const outcomes = await Promise.allSettled(Object.values(ways).map(async (attempt) => attempt()));
  return Object.keys(ways).filter((_, index) => outcomes[index].status === 'fulfilled');
}

const paths = (listener) => listener.requests.map(({ url }) => url).sort();

test('a view reaches the origins that it declares, and no others', async (t) => {
  const [api, assets, undeclared] = await Promise.all([1, 2, 3].map(() => listen(t, 'http', { respond })));
  const csp = { connectDomains: [api.origin, api.origin.replace('http', 'ws')], resourceDomains: [assets.origin] };
  const html = viewPage({ head: `<link rel="preconnect" href="${undeclared.origin}">`, body: '<p>Map</p>' });
  const server = await fixtureServer(t, { tools: { map: { view: { html, ui: { csp } } }, plain: { view: html } } });
  const model = await scriptedModel(t, [call('map'), 'One.', call('plain'), 'Two.']);
  const app = await launch(t, { servers: { maps: server }, model });

  await app.send('Show the map');
  await app.waitForText(api.origin);
  await app.waitForText(assets.origin);
  await app.answer('Allow once');
  const view = await server.nextView();

  await t.test('an undeclared origin is refused', async () => {
    assert.deepEqual(await view.evaluate(tryReaching, undeclared.origin), []);
  });

  await t.test('a declared origin is reached, for the purpose that it was declared for', async () => {
    assert.deepEqual(await view.evaluate(tryReaching, api.origin), ['fetch', 'socket']);
    assert.deepEqual(paths(api), ['/fetch', '/socket']);
    assert.deepEqual(await view.evaluate(tryReaching, assets.origin), ['image', 'script']);
    assert.deepEqual(paths(assets), ['/image', '/script']);
  });

  await t.test("a view that declares nothing does not get another view's origins", async () => {
    await app.waitForText('One.');
    await app.send('Show the plain one');
    await app.answer('Allow once');
    const plain = await server.nextView();
    for (const { origin } of [api, assets]) assert.deepEqual(await plain.evaluate(tryReaching, origin), []);
    assert.equal(api.requests.length + assets.requests.length, 4);
  });

  await t.test('not even a connection was opened to the undeclared origin', () => {
    assert.equal(undeclared.connections, 0);
  });
});
