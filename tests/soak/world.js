// The model and the server of the soak. Both count each step of a turn as a beat, at which a fault may strike.
import { setTimeout as sleep } from 'node:timers/promises';
import { call, cut, fixtureServer, hold, scriptedModel, viewPage } from '../support/index.js';
import { deferred } from '../support/waiting.js';
import { readStrictly } from './requests.js';

/** A turn's message is its name, such as `turn12x`. The ids of its effects begin with it. */
const NAME = /turn\d+[xy]/g;
const DID_NOT_RUN = /The call (was cancelled|failed|was refused)/;
const LONGEST_STEP_MS = 40;

/** It pays as soon as it has its result, as it would again each time that it is revived. */
const payingView = viewPage({
  channel: false,
  script: () =>
    view.on('ui/notifications/tool-result', async ({ content: [{ text }] }) => {
      for (const count of [1, 2, 3]) await view.request('tools/call', { name: 'pay', arguments: { id: `${text}-view${count}` } });
    }),
});

export class Turn {
  ended = deferred();
  #beats = 0;
  #waiting = [];
  #pauses;
  #requests = 0;

  constructor(name, random) {
    this.name = name;
    this.showsView = random.chance(0.4);
    this.cutAt = random.chance(0.15) ? random.below(8) : undefined;
    this.#pauses = Array.from({ length: 32 }, () => random.below(LONGEST_STEP_MS));
  }

  /** A turn may have fewer beats, so this also ends with the turn. */
  reaches(beat) {
    if (beat <= this.#beats) return Promise.resolve();
    return Promise.race([(this.#waiting[beat] ??= deferred()).promise, this.ended.promise]);
  }

  beat() {
    this.#waiting[++this.#beats]?.resolve();
    return sleep(this.#pauses[this.#beats % this.#pauses.length]);
  }

  reply(again) {
    const step = (act) => Object.assign(hold(), { wait: act });
    const beat = () => step(() => this.beat());
    const end = step(this.ended.resolve);
    const effect = (tool, id) => call(tool, [`{"id":`, beat(), `"${id}"}`]);
    const { name } = this;
    const round = this.#requests++;
    const first = [effect('pay', `${name}-1`), effect(this.showsView ? 'show' : 'pay', `${name}-2`)];
    const calls = [first, again.map(({ name, input }) => effect(name, input.id))][round] ?? [];
    const steps = [beat(), 'Working', beat(), ' on it.', beat(), ...calls, beat()];
    if (round === 0 && this.cutAt !== undefined) return [...steps.slice(0, this.cutAt), end, cut];
    return calls.length ? steps : [...steps, end];
  }
}

export async function openWorld(t, kind) {
  const turns = new Map();
  const effects = [];
  const heard = new Set();

  async function run({ id }) {
    effects.push(id);
    await turns.get(id.match(NAME)[0])?.beat();
    return id;
  }
  const inputSchema = { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] };
  const server = await fixtureServer(t, {
    tools: { pay: { handler: run, inputSchema }, show: { handler: run, inputSchema, view: payingView } },
  });

  const model = await scriptedModel(t, [], { kind });
  model.script(function reply({ body }) {
    model.script(reply);
    const said = body.messages.filter(({ role }) => role === 'user').flatMap(({ content }) => content);
    const name = said.map((block) => block.text ?? block).join('\n').match(/^turn\d+[xy]$/gm).at(-1);
    heard.add(name);
    return turns.get(name)?.reply(toCallAgain(body)) ?? 'Noted.';
  });

  // A server may start a daemon, which has no parent to be found by.
  const { command, args } = server.entry;
  const entry = { command: '/bin/sh', args: ['-c', '(setsid sleep 900 >/dev/null 2>&1 &); exec "$@"', 'sh', command, ...args] };
  return { model, entry, turns, effects, heard };
}

/** As a real model would: whatever it has only ever been told did not run. */
function toCallAgain(body) {
  let calls;
  try {
    calls = readStrictly(body).filter(({ input }) => input.id);
  } catch {
    // The soak reports it.
    return [];
  }
  const tries = Map.groupBy(calls, ({ input }) => input.id).values();
  return [...tries.filter((each) => each.every(({ result }) => DID_NOT_RUN.test(result))).map(([first]) => first)];
}
