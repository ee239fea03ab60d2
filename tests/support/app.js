import { writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Desktop } from './desktop/desktop.js';
import { Input } from './desktop/input.js';
import { Pages } from './desktop/pages.js';
import { isNamed, show, startingWith } from './patterns.js';
import { isRunning, processTree, start } from './processes.js';
import { Scope } from './scope.js';
import { atEnd, inTime, raceClock, until } from './waiting.js';
import { binary, repository, Workspace } from './workspace.js';

const SECOND_CLICK_MS = 3000;

export async function launch(t, options = {}) {
  const workspace = new Workspace(t, options);
  const desktop = await Desktop.open(t, workspace, options);
  workspace.env = { ...desktop.env, ...workspace.env };
  const app = new App(workspace, desktop, options);
  const keepEvidence = (test) => test.passed === false && app.saveArtifacts(test.name);
  t.afterEach?.(keepEvidence);
  atEnd(t, async () => {
    await keepEvidence(t);
    await workspace.endProcesses();
  });
  if (options.start !== false) await app.start(options.args);
  return app;
}

function delegate(to, from, names) {
  for (const name of names) to[name] = typeof from[name] === 'function' ? from[name].bind(from) : from[name];
}

class App extends Scope {
  #workspace;
  #desktop;
  #input;
  #process;
  #pages;
  #composer;
  #command;
  #turnHasBegun;
  #earlierStderr = '';

  constructor(workspace, desktop, { composer = 'Message', under = [] } = {}) {
    const input = new Input(desktop);
    super(() => this.#running().shell(), input);
    this.#workspace = workspace;
    this.#desktop = desktop;
    this.#input = input;
    this.#composer = composer;
    this.#command = [...under, binary];
    this.views = new Scope(() => this.#running().views(), input);
    this.native = new Scope(() => this.#running().native(), input);
    delegate(this, workspace, [
      'home',
      'dataDir',
      'settingsFile',
      'env',
      'writeSettings',
      'cli',
      'opened',
      'openerEnvironment',
      'processes',
    ]);
    delegate(this, input, ['type', 'press', 'clickAt', 'moveTo', 'drag', 'wheel']);
    delegate(this, desktop, ['screenshot', 'setTheme']);
  }

  #running() {
    if (this.#process && isRunning(this.#process)) return this.#pages;
    const end = this.#process?.exitCode ?? this.#process?.signalCode ?? 'never started';
    throw new Error(`The app is not running (${end}).\n${this.stderr.slice(-2000)}`);
  }

  get pid() {
    return this.#process?.pid;
  }

  get stderr() {
    return this.#earlierStderr + (this.#process?.output.stderr ?? '');
  }

  processTree() {
    return processTree(this.pid);
  }

  view(which) {
    const wanted = ({ id, title }) => (which?.id ? id === which.id : isNamed(title, which));
    return new Scope(() => this.#running().view(wanted), this.#input);
  }

  /** A second app, not yet started, with the same desktop and home. */
  beside() {
    return new App(this.#workspace, this.#desktop);
  }

  /** Starts the process and waits for nothing. */
  spawn(args = []) {
    this.#earlierStderr = this.stderr;
    const [program, ...rest] = [...this.#command, ...args];
    this.#process = start(program, rest, { env: this.env, cwd: this.home, detached: true });
    this.#pages = new Pages(this.#desktop.accessibility, this.pid);
  }

  async start(args) {
    this.spawn(args);
    await this.waitFor('textbox', this.#composer);
    const [window] = await this.#running().windows();
    await until('the window to take the keyboard', async () => (await window.states()).active);
    // A compositor sends no input to a window that has yet to draw.
    await until('the window to draw', () =>
      this.screenshot({ x: 2, y: 2, width: 1, height: 1 }).pixel(2, 2).some(Boolean),
    );
    await this.#desktop.parkPointer();
    // The app does not wait long for its first answer about the theme, and this process may have been slow.
    this.setTheme();
  }

  async quit() {
    // Weston's kiosk shell cannot close a window. The app shuts down in the same way on this signal.
    if (this.env.WAYLAND_DISPLAY) this.#process.kill('SIGTERM');
    else await this.press('alt+F4');
    return this.exited();
  }

  exited() {
    return inTime('the app to quit', this.#process.exited);
  }

  /** A message box that shows in place of the window. */
  waitForAlert(pattern) {
    const roots = async () => (await this.#running().windows()).map((node) => ({ node, included: true }));
    return new Scope(roots, this.#input).waitForText(pattern);
  }

  async kill() {
    this.#process.kill('SIGKILL');
    await this.#process.exited;
  }

  async restart(args) {
    if (isRunning(this.#process)) await this.quit();
    await this.start(args);
  }

  async send(text) {
    const composer = await this.fill('textbox', 'Message', text);
    const squeezed = (words) => words.replace(/\s/g, '');
    await until(`${show(text)} to be typed`, async () => squeezed(await composer.text()) === squeezed(text));
    await this.waitFor('button', 'Send', { enabled: true });
    const earlier = await this.#lastMessage();
    this.#turnHasBegun = async () => (await this.find('button', 'Stop')) || (await this.#lastMessage()) !== earlier;
    await this.press('Return');
    await until('the message to leave the composer', async () => !(await composer.text()).includes(text));
  }

  async answer(label) {
    const button = await this.click('button', startingWith(label));
    let clickedAt = Date.now();
    await until(`the confirmation to go after ${show(label)}`, async () => {
      if (!(await button.exists())) return true;
      // A confirmation that moves as it is pressed ignores the click. The next one has buttons of its own.
      if (Date.now() - clickedAt > SECOND_CLICK_MS && (await button.states()).enabled) {
        await button.clickIfStill();
        clickedAt = Date.now();
      }
    });
  }

  async idle() {
    // The composer empties before the turn shows. Behind a full-screen view, a quick turn never does.
    if (this.#turnHasBegun) await until('the turn to begin', this.#turnHasBegun, { timeout: 5000 }).catch(() => {});
    this.#turnHasBegun = undefined;
    await this.gone('button', 'Stop');
  }

  async #lastMessage() {
    return (await this.findAll('article', 'You')).at(-1)?.key;
  }

  async windowRect() {
    const [window] = await this.#running().windows();
    return window.extents();
  }

  async resize(width, height) {
    await this.#desktop.xdotool('getactivewindow', 'windowsize', width, height);
    await until(`the window to be ${width}×${height}`, async () => {
      const { rect } = await this.surface();
      return rect.width === width && rect.height === height;
    });
  }

  async saveArtifacts(testName) {
    const name = `${basename(process.argv[1], '.test.js')} ${testName}`.replace(/\W+/g, '-').slice(0, 120);
    const stem = join(repository, 'tests/artifacts', name);
    this.screenshot().save(`${stem}.png`);
    const outline = (scope) => raceClock(scope.tree().catch(String), 8000, () => 'No answer.');
    const trees = await Promise.all([this, this.views, this.native].map(outline));
    writeFileSync(`${stem}.txt`, [...trees, this.stderr].join('\n'));
  }
}
