import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { binary, call, fixtureServer, hold, scriptedModel, workspace } from '../support/index.js';
import { start } from '../support/processes.js';

test("a tool's edit of the settings waits for a click, even if Vitrine is killed before it has read it", async (t) => {
  /** Gives the status of the server `extra` at the next start. */
  async function afterKill(t, { byTool, byUser, killedIn }) {
    const pause = hold();
    async function handler() {
      byTool?.(home, server);
      if (killedIn === 'call') await pause.wait();
      return 'Written';
    }
    const server = await fixtureServer(t, { tools: { edit: { handler } } });
    const model = await scriptedModel(t, [({ tools }) => call(tools[0]), pause]);
    const extra = { ...server.entry, envFile: '.env', disabledTools: ['edit'] };
    const home = workspace(t, { servers: { files: server, extra }, model, policy: 'permissive' });
    writeFileSync(variablesOf(home), 'MODE=safe');

    const ask = start(binary, ['ask', 'Edit'], { env: home.env, detached: true });
    await pause.reached();
    ask.kill('SIGKILL');
    await ask.exited;
    byUser?.(home, server);
    // Another command comes first, and must not use up what the next one needs to know.
    await home.cli(['audit']);
    const { stdout } = await home.cli(['check', '--json']);
    return JSON.parse(stdout).servers.find(({ name }) => name === 'extra').status;
  }
  const variablesOf = (home) => join(dirname(home.settingsFile), '.env');
  const editEntry = (home, server) => home.writeSettings({ servers: { files: server, extra: server } });
  const editVariables = (home) => writeFileSync(variablesOf(home), 'MODE=unsafe');

  for (const [name, story, status] of [
    ['during the call', { byTool: editEntry, killedIn: 'call' }, 'disabled'],
    ['just after the call', { byTool: editEntry }, 'disabled'],
    ['an envFile', { byTool: editVariables }, 'disabled'],
    ['but not an edit that the user makes afterwards', { byUser: editEntry }, 'ok'],
  ]) {
    await t.test(name, async (t) => assert.equal(await afterKill(t, story), status));
  }
});
