// Each fault strikes at once. It gives nothing if it found no victim, or else what to wait for afterwards.
import { readProc } from '../support/processes.js';
import { kill, webProcesses } from '../support/web-processes.js';
import { noProcessIsOrphaned } from './invariants.js';

export const variableOf = ({ pid }, name) =>
  readProc(pid, 'environ')
    .split('\0')
    .find((variable) => variable.startsWith(`${name}=`));

export const faults = {
  app({ app }) {
    // The watchdog is only in the tree, and a daemon only among those with this home.
    const tree = app.processTree();
    const killed = app.kill();
    return () => killed.then(() => noProcessIsOrphaned(() => [...tree, ...app.processes()]));
  },

  server({ app }) {
    const server = app.processTree().find(({ command }) => command.includes('relay.js'));
    const launch = server && variableOf(server, 'VITRINE_LAUNCH');
    if (!launch || !kill(server)) return undefined;
    return () => noProcessIsOrphaned(() => app.processes().filter((each) => variableOf(each, 'VITRINE_LAUNCH') === launch));
  },

  shell({ app }) {
    const { shell } = webProcesses(app);
    return shell && kill(shell) && (() => noProcessIsOrphaned(() => [shell]));
  },

  view({ app }) {
    const view = webProcesses(app).views.at(-1);
    return view && kill(view) && (() => noProcessIsOrphaned(() => [view]));
  },

  disk({ disk }) {
    disk?.fill();
    return disk && (() => {});
  },
};
