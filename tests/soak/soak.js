// Turns in the real window, each struck by faults, and the checks after each.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { binary, launch, until } from '../support/index.js';
import { processTree, start } from '../support/processes.js';
import { raceClock } from '../support/waiting.js';
import { smallDisk } from './disk.js';
import { faults, variableOf } from './faults.js';
import * as check from './invariants.js';
import { seeded } from './random.js';
import { openWorld, Turn } from './world.js';

/** Dealt in a random order, and then again, so that even a short soak has every kind. */
const DECK = ['app', 'app', 'server', 'server', 'view', 'view', 'shell', 'ask', 'disk'];
const BEATS = 16;
const LONGEST_LAG_MS = 60;
/** One fault may stop a turn short of the beat that another waits for. */
const STALLED_MS = 2500;
/** At a third in a row, the window would leave the chat. */
const SHELL_KILLS_PER_START = 2;

export class Soak {
  struck = {};
  #shown = new Set();
  #deck = [];
  #rounds = 0;
  #shellKills = 0;
  #checkedRequests = 0;

  static async open(t, seed) {
    const world = await openWorld(t, seed % 2 ? 'anthropic' : 'openai-compatible');
    const app = await launch(t, { servers: { bank: world.entry }, model: world.model, policy: 'permissive', start: false });
    const disk = smallDisk(app.dataDir);
    await app.start();
    return Object.assign(new Soak(), { world, app, disk, seed, dealer: seeded(seed) });
  }

  get kills() {
    const { disk: _disk, cut: _cut, ...kills } = this.struck;
    return Object.values(kills).reduce((sum, count) => sum + count, 0);
  }

  /** Gives what it did, in words. */
  async round() {
    const { app } = this;
    const number = ++this.#rounds;
    const random = seeded(`${this.seed}/${number}`);
    const moment = (kind) => ({ kind, beat: random.below(BEATS), lag: random.below(LONGEST_LAG_MS) });
    const plan = this.#deal(1 + random.below(4)).map(moment);
    const turn = this.#newTurn(`turn${number}x`, random);
    const inTerminal = plan.find(({ kind }) => kind === 'ask');
    if (inTerminal) await this.#killAsk(this.#newTurn(`turn${number}y`, random), inTerminal);
    if (random.chance(0.15)) await this.#newChat();

    await this.#type(turn.name);
    await app.press('Return');
    const watching = this.#watchFor(turn.name);
    const aftermath = await this.#strike(turn, plan.filter((it) => it !== inTerminal));
    watching.stop();
    await this.#recover(turn, aftermath, random);
    this.check();
    return `${turn.name}: ${plan.map(({ kind, beat, lag }) => `${kind} at beat ${beat} + ${lag} ms`).join(', ')}`;
  }

  /** A chat's last fault shows only in its next request, so each chat gets one more. */
  async finish() {
    const { app, world } = this;
    await app.restart();
    for (const [index, { id, title }] of check.query(app.dataDir, 'SELECT id, title FROM chats').entries()) {
      await app.press('ctrl+shift+f');
      await app.waitFor('option');
      await app.type(title);
      await app.click('option', new RegExp(`^${title}`));
      await app.gone('dialog');
      const name = `turn${this.#rounds + 1 + index}x`;
      await this.#type(name);
      await app.press('Return');
      await until(`the next request of ${title}`, () => world.heard.has(name));
      assert.equal(check.entries(app.dataDir).find(({ text }) => text === name).chat, id);
    }
    await this.#settled();
    this.check();
    const tree = app.processTree();
    assert.equal(await app.quit(), 0);
    await check.noProcessIsOrphaned(() => [...tree, ...app.processes()]);
  }

  check() {
    const { dataDir } = this.app;
    const { effects, heard, model } = this.world;
    check.theStoreIsWhole(dataDir);
    check.noMessageIsLost(dataDir, this.#shown.union(heard));
    check.noEffectRanTwice(effects);
    check.noEffectIsDenied(dataDir, effects);
    check.noRequestIsRefused(model.requests.slice(this.#checkedRequests));
    this.#checkedRequests = model.requests.length;
    assert.doesNotMatch(this.app.stderr, /panicked/);
  }

  #deal(count) {
    const draw = () => {
      if (this.#deck.length === 0) this.#deck = [...DECK];
      return this.#deck.splice(this.dealer.below(this.#deck.length), 1)[0];
    };
    return [...new Set(Array.from({ length: count }, draw))];
  }

  #newTurn(name, random) {
    const turn = new Turn(name, random);
    this.world.turns.set(name, turn);
    if (turn.cutAt !== undefined) turn.ended.promise.then(() => this.#count('cut'));
    return turn;
  }

  #count(kind) {
    this.struck[kind] = (this.struck[kind] ?? 0) + 1;
  }

  async #newChat() {
    await this.app.click('button', 'New chat');
    await this.app.gone('article', 'You');
  }

  #isDraft(text) {
    const sql = "SELECT draft FROM chats UNION SELECT value ->> '$' FROM notes WHERE key = 'draft'";
    return check.query(this.app.dataDir, sql).some(({ draft }) => draft === text);
  }

  async #type(text) {
    await this.app.fill('textbox', 'Message', text);
    await this.app.waitFor('button', 'Send', { enabled: true });
    await until('the draft to be saved', () => this.#isDraft(text));
  }

  #watchFor(text) {
    let isOver = false;
    const look = async () => isOver || ((await this.app.within('article', 'You').text()).includes(text) && this.#shown.add(text));
    // The window may be killed under it.
    until('the message to show', look).catch(() => {});
    return { stop: () => (isOver = true) };
  }

  async #killAsk(turn, { beat, lag }) {
    const { app } = this;
    const env = { ...app.env, LC_TURN: turn.name };
    const ask = start(binary, ['ask', turn.name], { env, cwd: app.home, detached: true });
    await Promise.race([turn.reaches(beat), ask.exited]);
    await sleep(lag);
    const tree = processTree(ask.pid);
    ask.kill('SIGKILL');
    if ((await ask.exited) === 'SIGKILL') this.#count('ask');
    else assert.ok(this.world.heard.has(turn.name), ask.output.stderr);
    await check.noProcessIsOrphaned(() => [...tree, ...app.processes().filter((it) => variableOf(it, 'LC_TURN'))]);
  }

  /** Gives what is to be waited for, by kind. Once the app is dead, nothing else strikes. */
  async #strike(turn, plan) {
    const aftermath = new Map();
    for (const { kind, beat, lag } of plan.toSorted((a, b) => a.beat - b.beat)) {
      await raceClock(turn.reaches(beat), STALLED_MS, () => {});
      await sleep(lag);
      const after = !aftermath.has('app') && faults[kind](this);
      if (!after) continue;
      aftermath.set(kind, after);
      this.#count(kind);
    }
    return aftermath;
  }

  async #recover(turn, aftermath, random) {
    const { app, disk } = this;
    if (aftermath.has('disk') && !aftermath.has('app')) await raceClock(turn.ended.promise, STALLED_MS, () => {});
    for (const after of aftermath.values()) await after();
    if (aftermath.has('app')) {
      if (random.chance(0.5)) disk?.free();
      await app.start();
      this.#shellKills = 0;
    }
    disk?.free();
    await app.waitFor('textbox', 'Message');
    const isKept = () => check.messages(app.dataDir).includes(turn.name) || this.#isDraft(turn.name);
    await until(`${turn.name} to be a message or a draft`, isKept);
    await this.#settled();
    if (aftermath.has('shell') && ++this.#shellKills === SHELL_KILLS_PER_START) {
      await app.restart();
      this.#shellKills = 0;
    }
  }

  /** What `vitrine ask` left is recovered only once a chat is used. */
  async #settled() {
    const { app } = this;
    const isRunning = () => {
      const all = check.entries(app.dataDir);
      const asked = new Set(all.filter(({ text }) => /^turn\d+y$/.test(text)).map(({ chat }) => chat));
      return all.some(({ run, chat }) => run && !asked.has(chat));
    };
    await until('the turn to end', async () => !(await app.find('button', 'Stop')) && !isRunning());
  }
}
