import { call, fixtureServer, launch, scriptedModel } from '../../support/index.js';
import { deferred, inTime } from '../../support/waiting.js';

/** A policy that allows what `rules` match, each the lines of one rule, and asks about the rest. */
export const allowing = (...rules) => ({
  toml: ['fallback = "ask"', ...rules.map((rule) => `[[rule]]\n${rule}\ndecision = "allow"`)].join('\n'),
});

export const MODEL_CALLS = 'action = "call"\ncaller = "model"';

/**
 * An app with the fixture server `shop`, in one long turn whose steps the test gives as it goes.
 * `play(...steps)` resolves to the model's next request, and `open(tool)` to the tool's view.
 */
export async function stage(t, definition, { servers, ...options } = {}) {
  const server = await fixtureServer(t, definition);
  let [cue, heard] = [deferred(), deferred()];
  async function reply(request) {
    heard.resolve(request);
    const steps = await cue.promise;
    [cue, heard] = [deferred(), deferred()];
    steps.outcome.resolve(heard.promise);
    model.script(reply);
    return steps.steps;
  }
  const model = await scriptedModel(t, [reply]);
  const app = await launch(t, { servers: { shop: server, ...servers }, model, args: ['--prompt', 'Go'], ...options });

  async function play(...steps) {
    await inTime('the model to be asked', heard.promise);
    const outcome = deferred();
    cue.resolve({ steps, outcome });
    return outcome.promise;
  }

  async function open(tool) {
    await inTime(`${tool} to be called`, play(call(tool)));
    return server.nextView();
  }

  async function audit(kind) {
    const { stdout } = await app.cli(['audit', '--json']);
    const records = stdout.split('\n').filter(Boolean).map(JSON.parse);
    return records.filter((record) => record.kind === kind);
  }

  return { app, server, model, play, open, audit };
}
