// A disk of 24 MB that only this process and its children see.
import { execFileSync, spawnSync } from 'node:child_process';
import { appendFileSync, mkdirSync, mkdtempSync, rmdirSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const UNSHARE = ['--user', '--map-root-user', '--mount'];
const IS_INSIDE = 'VITRINE_SOAK_HAS_OWN_MOUNTS';

/** Runs this program again with mounts of its own, and exits as that does. Returns in there, or where the system allows none. */
export function enterOwnMounts() {
  if (process.env[IS_INSIDE] || spawnSync('unshare', [...UNSHARE, 'true']).status !== 0) return;
  const again = [...UNSHARE, 'setpriv', '--pdeathsig', 'TERM', ...process.argv];
  process.exit(spawnSync('unshare', again, { stdio: 'inherit', env: { ...process.env, [IS_INSIDE]: '1' } }).status ?? 1);
}

/** Puts `folder` on it. Gives nothing without `enterOwnMounts`. */
export function smallDisk(folder) {
  if (!process.env[IS_INSIDE]) return undefined;
  const disk = mkdtempSync(join(tmpdir(), 'vitrine-disk-'));
  execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=24m', 'soak', disk]);
  process.on('exit', () => {
    execFileSync('umount', ['--lazy', disk]);
    rmdirSync(disk);
  });
  mkdirSync(dirname(folder), { recursive: true });
  symlinkSync(disk, folder);
  const filler = join(disk, 'filler');
  return {
    fill() {
      try {
        for (const megabyte = Buffer.alloc(1 << 20); ; ) appendFileSync(filler, megabyte);
      } catch (error) {
        if (error.code !== 'ENOSPC') throw error;
      }
    },
    free: () => rmSync(filler, { force: true }),
  };
}
