import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import { atEnd } from './waiting.js';

const run = promisify(execFile);

export const AS_LIBRARY = ['-shared', '-fPIC', '-ldl'];

export const pkgConfig = async (...args) => (await run('pkg-config', args)).stdout.trim().split(/\s+/);

/** Gives the path of what was built, which lasts as long as the test. */
export async function compile(t, source, flags) {
  const folder = mkdtempSync(join(tmpdir(), 'vitrine-program-'));
  atEnd(t, () => rmSync(folder, { recursive: true }));
  const built = join(folder, basename(source, '.c'));
  await run('cc', [source, '-o', built, ...flags]);
  return built;
}
