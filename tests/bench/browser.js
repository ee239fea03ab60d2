// A peer's Chromium windows, driven by bare DevTools messages: a test library's tracing would slow the peer.
import { join } from 'node:path';
import { isRunning, start, stop } from '../support/processes.js';
import { NotYet, until } from '../support/waiting.js';

const FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
  '--no-proxy-server',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1',
  '--window-size=1200,900',
  ...(process.getuid() === 0 ? ['--no-sandbox'] : []),
];

export class Browser {
  #env;
  #process;
  #answers = new Map();
  #pages = new Set();
  #lastId = 0;

  constructor(env) {
    this.#env = env;
  }

  get pid() {
    return this.#process.pid;
  }

  /** Opens a window, and gives a function that waits until a function run in its page gives something truthy. */
  async open(url) {
    const args = [`--app=${url}`, `--user-data-dir=${join(this.#env.HOME, 'chromium')}`, ...FLAGS];
    // A later Chromium hands its window to the first, and ends.
    if (this.#process) await start('chromium', args, { env: this.#env }).exited;
    else this.#start(args);
    const { targetId } = await until('a Chromium window', () => this.#newPage(), { interval: 10 });
    this.#pages.add(targetId);
    const { sessionId } = await this.#ask('Target.attachToTarget', { targetId, flatten: true });
    return (what, probe, ...values) => {
      const expression = `(${probe})(...${JSON.stringify(values)})`;
      const evaluate = async () => {
        const { result, exceptionDetails } = await this.#ask('Runtime.evaluate', { expression }, sessionId);
        if (exceptionDetails) throw new NotYet(result.description);
        return result.value;
      };
      return until(what, evaluate, { interval: 10 });
    };
  }

  async close() {
    if (this.#process) await stop(this.#process);
  }

  #start(args) {
    const stdio = Array(5).fill('pipe');
    this.#process = start('chromium', [...args, '--remote-debugging-pipe'], { env: this.#env, stdio });
    let unread = '';
    for (const pipe of this.#process.stdio.slice(3)) pipe.on('error', () => {});
    this.#process.stdio[4].setEncoding('utf8').on('data', (text) => {
      const messages = (unread + text).split('\0');
      unread = messages.pop();
      for (const message of messages.map((json) => JSON.parse(json))) this.#answers.get(message.id)?.(message);
    });
  }

  async #newPage() {
    const { targetInfos } = await this.#ask('Target.getTargets');
    return targetInfos.find(({ type, targetId }) => type === 'page' && !this.#pages.has(targetId));
  }

  async #ask(method, params, sessionId) {
    if (!isRunning(this.#process)) throw new Error(`Chromium ended: ${this.#process.output.stderr}`);
    const id = ++this.#lastId;
    const { result, error } = await new Promise((resolve) => {
      this.#answers.set(id, resolve);
      this.#process.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    });
    this.#answers.delete(id);
    // A page that is navigating cannot evaluate.
    if (error) throw new NotYet(error.message);
    return result;
  }
}
