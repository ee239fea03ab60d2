// The web processes of an app, for tests that end them.
import { globSync } from 'node:fs';
import { readProc } from './processes.js';

/** WebKit aborts the whole app if one dies before it has introduced itself, which it has by the time it has this thread. */
const hasStarted = ({ pid }) => globSync('task/*/comm', { cwd: `/proc/${pid}` }).some((file) => readProc(pid, file) === 'gdbus\n');

/** Only the shell's sandbox has a data folder in it. */
export function webProcesses(app) {
  const all = app.processTree().filter(({ name }) => name === 'WebKitWebProcess').filter(hasStarted);
  const shell = all.find(({ pid }) => readProc(pid, 'mountinfo').includes('/shell/'));
  return { shell, views: all.filter((each) => each !== shell) };
}

/** False if it had gone already. */
export function kill({ pid }) {
  try {
    return process.kill(pid, 'SIGKILL');
  } catch (error) {
    if (error.code === 'ESRCH') return false;
    throw error;
  }
}
