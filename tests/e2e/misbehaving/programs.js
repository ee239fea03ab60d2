// Builds and runs the two C programs in this folder.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { AS_LIBRARY, compile, pkgConfig } from '../../support/c-programs.js';
import { start, stop } from '../../support/processes.js';

/** A process that is given `env` asks no name server, and `lookups()` lists the names that it wanted. */
export async function recordingResolver(t) {
  const library = await compile(t, join(import.meta.dirname, 'resolver.c'), AS_LIBRARY);
  const log = `${library}.log`;
  return {
    env: { LD_PRELOAD: library, LOOKUP_LOG: log },
    lookups: () => (existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : []),
  };
}

/** Shows `urls` on the app's desktop, with no guard, for as long as `during` takes. */
export async function inBareWebview(t, app, urls, during) {
  const flags = await pkgConfig('--cflags', '--libs', 'webkit2gtk-4.1');
  const program = await compile(t, join(import.meta.dirname, 'bare-webview.c'), flags);
  const child = start(program, urls, { env: { ...app.env, WEBKIT_DISABLE_DMABUF_RENDERER: '1' } });
  try {
    await during();
  } finally {
    await stop(child);
  }
}
