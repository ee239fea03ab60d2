// What the app's processes use, less the MCP servers.
import { readdirSync, readlinkSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { readProc, statFields } from '../support/processes.js';
import { sum } from './figures.js';

const TICKS_PER_SECOND = 100;
/** The wait between the last change on the screen and a reading. */
export const SETTLE_MS = 6000;

/** JavaScriptCore starts and ends these by itself, in each live page. */
const POOLED = /JITWorker|HeapHelper|ollector Thread/;

const ownProcesses = (app) => app.processTree().filter(({ command }) => !command.startsWith(process.execPath));

export function pssMiB(app) {
  const kibibytes = ({ pid }) => Number(readProc(pid, 'smaps_rollup').match(/^Pss:\s+(\d+)/m)?.[1] ?? 0);
  return sum(ownProcesses(app).map(kibibytes)) / 1024;
}

/** In percent of one core. */
export async function cpuOver(app, ms) {
  // User and system time, with that of children that have ended.
  const ticks = () => sum(ownProcesses(app).flatMap(({ pid }) => statFields(pid).slice(11, 15).map(Number)));
  const before = ticks();
  await sleep(ms);
  return (100 * (ticks() - before)) / TICKS_PER_SECOND / (ms / 1000);
}

export const countWebviews = (app) => app.processTree().filter(({ name }) => name === 'WebKitWebProcess').length;

export function countHeld(app) {
  const processes = ownProcesses(app);
  const files = processes.flatMap(({ pid }) => readdirSync(`/proc/${pid}/fd`).map((id) => `/proc/${pid}/fd/${id}`));
  const isSocket = (path) => {
    try {
      return readlinkSync(path).startsWith('socket:');
    } catch {
      // Closed since it was listed.
      return false;
    }
  };
  const threads = processes.flatMap(({ pid }) => readdirSync(`/proc/${pid}/task`).map((id) => readProc(pid, `task/${id}/comm`)));
  return { processes: processes.length, threads: threads.filter((name) => !POOLED.test(name)).length, sockets: files.filter(isSocket).length };
}
