import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { processesWithHome, run } from './processes.js';
import { atEnd, until } from './waiting.js';

export const repository = resolve(import.meta.dirname, '../..');
export const binary = resolve(process.env.VITRINE_BIN ?? join(repository, 'target/debug/vitrine'));

const RECORDING_OPENER = '#!/bin/sh\nenv > "$0.env"\nprintf "%s\\0" "$1" >> "$0.log"\n';

const open = new Set();
process.on('exit', () => open.forEach((each) => each.sweep()));
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(128 + constants.signals[signal]));

/** A home of its own, with settings. Nothing of the user's environment reaches it but `PATH`. */
export class Workspace {
  #options = {};

  constructor(t, options) {
    if (!existsSync(binary)) throw new Error(`There is no binary at ${binary}. Run ./dev test, or set VITRINE_BIN.`);
    this.folder = mkdtempSync(join(tmpdir(), 'vitrine-'));
    this.home = join(this.folder, 'home');
    this.dataDir = join(this.home, '.local/share/vitrine');
    this.settingsFile = join(this.home, '.config/vitrine/settings.json');
    const [bin, runtime] = ['bin', 'run'].map((name) => join(this.folder, name));
    for (const folder of [this.home, bin, runtime]) mkdirSync(folder, { mode: 0o700 });
    writeFileSync(join(bin, 'xdg-open'), RECORDING_OPENER, { mode: 0o755 });
    this.env = {
      HOME: this.home,
      PATH: `${bin}:${process.env.PATH}`,
      XDG_RUNTIME_DIR: runtime,
      LANG: 'C.UTF-8',
      TZ: 'UTC',
      RUST_BACKTRACE: '1',
      ...options.env,
    };
    open.add(this);
    atEnd(t, async () => {
      await this.endProcesses();
      this.sweep();
    });
    this.writeSettings(options);
  }

  /** What is not given stays as it was last given. */
  writeSettings(changes) {
    const { servers = {}, model, policy, settings } = Object.assign(this.#options, changes);
    if (settings === null) return rmSync(this.settingsFile, { force: true });
    const policyFile = join(dirname(this.settingsFile), 'policy.toml');
    if (policy?.toml !== undefined) replaceFile(policyFile, policy.toml);
    if (typeof settings === 'string') return replaceFile(this.settingsFile, settings);
    const whole = {
      mcpServers: Object.fromEntries(Object.entries(servers).map(([name, server]) => [name, server.entry ?? server])),
      ...(model && { providers: { scripted: model.entry }, model: `scripted/${model.name}` }),
      policy: policy?.toml === undefined ? policy : policyFile,
      ...settings,
    };
    replaceFile(this.settingsFile, JSON.stringify(whole, null, 2));
  }

  cli(args, { input, env } = {}) {
    // Detached, it has no terminal on which to ask.
    return run(binary, args, { input, env: { ...this.env, ...env }, cwd: this.home, detached: true });
  }

  opened() {
    const log = join(this.folder, 'bin/xdg-open.log');
    return existsSync(log) ? readFileSync(log, 'utf8').split('\0').slice(0, -1) : [];
  }

  openerEnvironment() {
    return readFileSync(join(this.folder, 'bin/xdg-open.env'), 'utf8');
  }

  processes() {
    return processesWithHome(this.home);
  }

  endProcesses() {
    return until('the processes of a test to end', () => this.#killProcesses() === 0);
  }

  sweep() {
    this.#killProcesses();
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 });
    open.delete(this);
  }

  #killProcesses() {
    const running = this.processes();
    for (const { pid } of running) {
      try {
        process.kill(pid, 'SIGKILL');
      } catch (error) {
        if (error.code !== 'ESRCH') throw error;
      }
    }
    return running.length;
  }
}

function replaceFile(file, text) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(`${file}.new`, text);
  renameSync(`${file}.new`, file);
}

export const workspace = (t, options = {}) => new Workspace(t, options);
