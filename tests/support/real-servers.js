import { join } from 'node:path';
import { binary, repository } from './workspace.js';

export const demoServer = { command: binary, args: ['demo-server'] };

/** The entry for `@modelcontextprotocol/server-NAME`, as npm installed it. */
export function officialServer(name, ...args) {
  const program = join(repository, 'node_modules/@modelcontextprotocol', `server-${name}`, 'dist/index.js');
  const transport = { everything: ['stdio'], filesystem: [] }[name] ?? ['--stdio'];
  return { command: process.execPath, args: [program, ...transport, ...args] };
}
