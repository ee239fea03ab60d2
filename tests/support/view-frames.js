// The host's frames around views, and the loads of fixture views behind them.
import { until } from './waiting.js';

export const frameOf = (app, tool) => app.within('region', new RegExp(`^View ${tool} from `));

/** Chooses from the menu of a tool's frame. */
export async function chooseInFrame(app, tool, item) {
  await frameOf(app, tool).click('button', 'View actions');
  await app.click('menuitem', item);
}

/** Presses the button of the dialog that asks whether the user is sure. */
export async function confirm(app, action) {
  const roles = ['dialog', 'alertdialog'];
  await app.within(roles).click('button', action);
  await app.gone(roles);
}

/** Each time that a tool's view has been loaded. */
export const loadsOf = (server, tool) =>
  server.views.filter(({ host }) => host.hostContext.toolInfo.tool.name === tool);

/** The first load of a tool's view that `action` leads to. */
export async function loadAfter(server, tool, action) {
  const before = loadsOf(server, tool).length;
  await action();
  return until(`the view of ${tool} to load`, () => loadsOf(server, tool)[before]);
}

/** Leaves out the shell's own. */
export const countViewProcesses = (app) => app.processes().filter(({ name }) => name === 'WebKitWebProcess').length - 1;
