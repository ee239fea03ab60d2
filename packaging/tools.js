import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';

export const repository = resolve(import.meta.dirname, '..');

/** What a program prints. Its failure is an error. */
export function outputOf(program, args, cwd = repository) {
  const env = { ...process.env, LC_ALL: 'C' };
  return execFileSync(program, args, { cwd, env, encoding: 'utf8', maxBuffer: Infinity, stdio: 'pipe' });
}

/** The workspace as Cargo sees it on this platform. */
export const cargo = JSON.parse(
  outputOf('cargo', ['metadata', '--locked', '--format-version=1', '--filter-platform=host-tuple']),
);
