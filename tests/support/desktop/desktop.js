// A desktop for one app: an X server, a window manager or compositor, a bus and the accessibility registry.
import { sessionBus } from '@jellybrick/dbus-next';
import { randomInt } from 'node:crypto';
import { existsSync, mkdirSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { isRunning, run, start, stop } from '../processes.js';
import { atEnd, until } from '../waiting.js';
import { Accessibility } from './accessibility.js';
import { readScreen } from './image.js';
import { servePortal } from './portal.js';

const SCREEN = { width: 1400, height: 1000 };
const REGISTRIES = ['/usr/libexec', '/usr/lib/at-spi2-core', '/usr/lib'].map((lib) => `${lib}/at-spi2-registryd`);

export class Desktop {
  #t;
  #folder;
  #ownEnv;

  /** What an app needs to find this desktop. */
  env = { GDK_BACKEND: 'x11', GSETTINGS_BACKEND: 'memory', GIO_USE_VFS: 'local' };

  static async open(t, workspace, { theme = 'light', wayland = false }) {
    const desktop = new Desktop(t, workspace);
    await Promise.all([desktop.#startScreen(), desktop.#startBus(theme)]);
    await Promise.all([wayland ? desktop.#startWeston() : desktop.#startOpenbox(), desktop.#startRegistry()]);
    return desktop;
  }

  constructor(t, { folder, env }) {
    this.#t = t;
    this.#folder = join(folder, 'desktop');
    mkdirSync(this.#folder);
    const { PATH, LANG, XDG_RUNTIME_DIR } = env;
    this.#ownEnv = { PATH, LANG, XDG_RUNTIME_DIR, HOME: this.#folder };
    this.scale = Number(env.GDK_SCALE ?? 1);
    this.size = { width: SCREEN.width * this.scale, height: SCREEN.height * this.scale };
    // Shared between tests, as probing the plug-ins takes seconds.
    this.env.GST_REGISTRY = join(tmpdir(), `vitrine-gstreamer-${userInfo().uid}`, 'registry.bin');
  }

  async xdotool(...args) {
    const { code, stdout, stderr } = await run('xdotool', args.map(String), { env: this.#ownEnv });
    if (code !== 0) throw new Error(`xdotool ${args.join(' ')} failed: ${stderr}`);
    return stdout;
  }

  /** Out of the window, so that nothing is hovered. Weston sums the motions, and the first corner sets its sum right. */
  async parkPointer() {
    await this.xdotool('mousemove', 0, 0, 'mousemove', this.size.width - 1, this.size.height - 1);
  }

  screenshot(rect) {
    return readScreen(join(this.#folder, 'Xvfb_screen0'), rect);
  }

  /** Starts a part of the desktop, and gives what `ready` makes of its output once that is truthy. */
  #start(command, args, ready) {
    const child = start(command, args, { env: this.#ownEnv });
    atEnd(this.#t, () => stop(child));
    return until(`${command} to start`, () => {
      if (!isRunning(child)) throw new Error(`${command} ended: ${child.output.stderr}`);
      return ready(child.output.stdout);
    });
  }

  async #startScreen() {
    const screen = ['-screen', '0', `${this.size.width}x${this.size.height}x24`, '-dpi', '96', '-fbdir', this.#folder];
    // Without -r, a key that a slow machine releases late would repeat.
    const args = ['-displayfd', '1', ...screen, '-nolisten', 'tcp', '-noreset', '-nocursor', '-r', '-s', '0'];
    // A server in another network namespace cannot see which numbers are taken, and would take the lowest too.
    const display = `:${randomInt(1000, 50_000)}`;
    const [, number] = await this.#start('Xvfb', [display, ...args], (output) => output.match(/^(\d+)\n/));
    this.env.DISPLAY = this.#ownEnv.DISPLAY = `:${number}`;
    await this.parkPointer();
  }

  async #startBus(theme) {
    const address = `unix:path=${this.#ownEnv.XDG_RUNTIME_DIR}/bus`;
    const config = `--config-file=${join(import.meta.dirname, 'bus.xml')}`;
    await this.#start('dbus-daemon', [config, `--address=${address}`, '--nofork', '--print-address'], Boolean);
    const variables = { DBUS_SESSION_BUS_ADDRESS: address, AT_SPI_BUS_ADDRESS: address };
    Object.assign(this.env, variables);
    Object.assign(this.#ownEnv, variables);
    const bus = sessionBus({ busAddress: address });
    bus.on('error', () => {});
    atEnd(this.#t, () => bus.disconnect());
    this.setTheme = await servePortal(bus, theme);
    this.accessibility = new Accessibility(bus, this.scale);
  }

  #startRegistry() {
    return this.#start(REGISTRIES.find(existsSync) ?? REGISTRIES[0], [], () => this.accessibility.hasRegistry());
  }

  #startOpenbox() {
    const config = join(import.meta.dirname, 'openbox.xml');
    return this.#start('openbox', ['--sm-disable', '--config-file', config, '--startup', 'echo ready'], Boolean);
  }

  /** Weston fills the X screen and shows the app full screen, so that input and screenshots work as on X11. */
  async #startWeston() {
    const args = ['--backend=x11-backend.so', '--shell=kiosk-shell.so', '--use-pixman', '--no-config', '--idle-time=0'];
    const size = [`--width=${SCREEN.width}`, `--height=${SCREEN.height}`, `--scale=${this.scale}`];
    const socket = join(this.#ownEnv.XDG_RUNTIME_DIR, 'wayland-0');
    await this.#startOpenbox();
    await this.#start('weston', [...args, ...size, '--socket=wayland-0'], () => existsSync(socket));
    delete this.env.DISPLAY;
    Object.assign(this.env, { GDK_BACKEND: 'wayland', WAYLAND_DISPLAY: 'wayland-0' });
  }
}
