// What the command line adds to its server's time.
import { workspace } from '../support/index.js';
import { run } from '../support/processes.js';
import { probe } from './servers.js';

const TRIES = 15;

export async function timeCommand(work) {
  const began = performance.now();
  const { code, stdout, stderr } = await work();
  if (code !== 0) throw new Error(`A command failed: ${stdout}${stderr}`);
  return performance.now() - began;
}

export async function measureCommands({ model }, figures, lifetime) {
  const place = workspace(lifetime, { servers: { probe }, model });
  const input = ['initialize', 'tools/list'].map((method, id) => `${JSON.stringify({ id, method })}\n`).join('');
  for (let count = 0; count <= TRIES; count++) {
    model.script('Hello.');
    for (const args of [['check'], ['ask', 'Hello']]) {
      const alone = await timeCommand(() => run(probe.entry.command, probe.entry.args, { input, env: place.env }));
      const added = (await timeCommand(() => place.cli(args))) - alone;
      // The first run makes the store.
      if (count) figures.add(`\`vitrine ${args[0]}\`, over its server's own time`, 'ms', added, { limit: 50 });
    }
  }
}
