// Builds and runs the two C programs in this folder.
import { execFile } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { start, stop } from '../../support/processes.js';
import { atEnd } from '../../support/waiting.js';

const run = promisify(execFile);

async function compile(t, name, flags) {
  const folder = mkdtempSync(join(tmpdir(), 'vitrine-program-'));
  atEnd(t, () => rmSync(folder, { recursive: true }));
  await run('cc', [join(import.meta.dirname, `${name}.c`), '-o', join(folder, name), ...flags]);
  return join(folder, name);
}

/** A process that is given `env` asks no name server, and `lookups()` lists the names that it wanted. */
export async function recordingResolver(t) {
  const library = await compile(t, 'resolver', ['-shared', '-fPIC', '-ldl']);
  const log = `${library}.log`;
  return {
    env: { LD_PRELOAD: library, LOOKUP_LOG: log },
    lookups: () => (existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : []),
  };
}

/** Shows `urls` on the app's desktop, with no guard, for as long as `during` takes. */
export async function inBareWebview(t, app, urls, during) {
  const { stdout } = await run('pkg-config', ['--cflags', '--libs', 'webkit2gtk-4.1']);
  const program = await compile(t, 'bare-webview', stdout.trim().split(/\s+/));
  const child = start(program, urls, { env: { ...app.env, WEBKIT_DISABLE_DMABUF_RENDERER: '1' } });
  try {
    await during();
  } finally {
    await stop(child);
  }
}
