// The web processes of an app, for tests that end them.
import { readProc } from './processes.js';

/** Only the shell's sandbox has a data folder in it. */
export function webProcesses(app) {
  const all = app.processTree().filter(({ name }) => name === 'WebKitWebProcess');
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
