// Vitrine as a host under test. `peers.js` gives the others the same shape.
import { setTimeout as sleep } from 'node:timers/promises';
import { call, launch, scriptedModel, until } from '../support/index.js';
import { reportsFromNow } from './reports.js';
import { launchTimer, leave } from './screen.js';
import { budget, probe } from './servers.js';
import { countWebviews } from './usage.js';

/** Gives the grants, warms the caches, and learns where things are, so that no round has to ask the accessibility tree. */
async function prepare(app, model) {
  const composer = await (await app.find('textbox', 'Message')).centre();
  const transcript = { x: composer.x, y: composer.y - 300 };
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
  return { composer, transcript, timeLaunch: await launchTimer(app) };
}

export async function vitrine(lifetime) {
  const model = await scriptedModel(lifetime);
  const servers = { probe, budget };
  const app = await launch(lifetime, { servers, model });
  const { composer, transcript, timeLaunch } = await prepare(app, model);

  /** Types a prompt that the model answers with `calls`, and gives the function that sends it. */
  async function prompt(calls, then = 'Done.') {
    model.script(calls, then);
    await app.clickAt(composer);
    await app.type('Go');
    return () => app.press('Return');
  }

  return {
    name: 'Vitrine',
    app,
    model,
    transcript,
    /** Runs a turn until its first view has drawn, and gives the function that waits for further reports. */
    async show(calls, { then, pause = 0 } = {}) {
      const [reported, requests] = [reportsFromNow(app.home), model.requests.length];
      const send = await prompt(calls, then);
      await sleep(pause);
      await send();
      await until('the turn to end', () => model.requests.length >= requests + 2);
      await reported('drawnAt');
      return reported;
    },
    processTree: () => app.processTree(),
    launch(server = probe) {
      // Like a peer, it starts only the server in use.
      const entry = ([name, it]) => [name, { ...it.entry, disabled: it !== server }];
      app.writeSettings({ servers: Object.fromEntries(Object.entries(servers).map(entry)) });
      return timeLaunch();
    },
    readyView: ({ tool }) => prompt(call(tool)),
    checkViews(count) {
      if (countWebviews(app) <= count) throw new Error(`Fewer than ${count} views are live.`);
    },
    quit: () => leave(app),
  };
}
