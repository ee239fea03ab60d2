// Vitrine as a host under test. `peers.js` gives the others the same shape.
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { call, launch, scriptedModel, until } from '../support/index.js';
import { reportsFromNow } from './reports.js';
import { budget, probe } from './servers.js';
import { countWebviews } from './usage.js';

/** Gives the grants, warms the caches, and learns where things are, so that no round has to ask the accessibility tree. */
async function prepare(app, model) {
  const composer = await (await app.find('textbox', 'Message')).centre();
  const trips = ['fill', 'change'].map((tool) => [tool, 8, 1]);
  for (const [step, last] of [
    [call(probe.tool, { trips }), 'times'],
    [call(budget.tool), 'drawnAt'],
  ]) {
    const reported = reportsFromNow(app.home);
    model.script(step, 'Done.');
    await app.send('Show it');
    await app.answer('Allow always');
    await reported(last);
    await app.idle();
  }
  await leave(app);
  await app.start();
  await sleep(1500);
  const landmark = await (await app.waitFor('button', 'New chat')).rect();
  const looks = () => app.screenshot(landmark).colours();
  const drawn = looks();
  if (drawn.length < 3) throw new Error('The window is blank.');
  await app.quit();
  return { composer, isDrawn: () => isDeepStrictEqual(looks(), drawn) };
}

/** The app reopens the chat that it showed last, so it is left on an empty one. */
async function leave(app) {
  await app.press('ctrl+n');
  await sleep(300);
  await app.quit();
}

export async function vitrine(lifetime) {
  const model = await scriptedModel(lifetime);
  const servers = { probe, budget };
  const app = await launch(lifetime, { servers, model });
  const { composer, isDrawn } = await prepare(app, model);

  /** Types a prompt that the model answers with `calls`, and gives the function that sends it. */
  async function prompt(calls) {
    model.script(calls, 'Done.');
    await app.clickAt(composer);
    await app.type('Go');
    return () => app.press('Return');
  }

  return {
    name: 'Vitrine',
    app,
    model,
    prompt,
    processTree: () => app.processTree(),
    async launch(server = probe) {
      // Like a peer, it starts only the server in use.
      const entry = ([name, it]) => [name, { ...it.entry, disabled: it !== server }];
      app.writeSettings({ servers: Object.fromEntries(Object.entries(servers).map(entry)) });
      await until('the last window to go', () => !isDrawn());
      const began = performance.now();
      app.spawn();
      await until('the window to draw', isDrawn, { interval: 5 });
      return performance.now() - began;
    },
    readyView: ({ tool }) => prompt(call(tool)),
    checkViews(count) {
      if (countWebviews(app) <= count) throw new Error(`Fewer than ${count} views are live.`);
    },
    quit: () => leave(app),
  };
}
