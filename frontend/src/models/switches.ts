import type { Server, Switch, Tool } from '../host/bindings';

/** What the settings let the model use. A chat can only switch these off. */
export function modelTools(server: Server): Tool[] {
  return server.tools.filter((tool) => !tool.appOnly && !tool.disabled);
}

/** Answers in constant time. With no tool it asks about the whole server. */
export function offIn(off: Switch[]): (server: string, tool?: string) => boolean {
  const keys = new Set(off.map(({ server, tool }) => JSON.stringify([server, tool])));
  return (server, tool) => keys.has(JSON.stringify([server, tool ?? null]));
}

/** Switches these tools of a server; `null` stands for the whole server. */
export function switched(off: Switch[], server: string, tools: (string | null)[], on: boolean): Switch[] {
  const named = new Set(tools);
  const others = off.filter((entry) => entry.server !== server || !named.has(entry.tool));
  return on ? others : [...others, ...[...named].map((tool) => ({ server, tool }))];
}

export function countTools(servers: Server[], off: Switch[]): { on: number; all: number } {
  const isOff = offIn(off);
  const states = servers.flatMap((server) => modelTools(server).map(({ name }) => !isOff(server.name) && !isOff(server.name, name)));
  return { on: states.filter(Boolean).length, all: states.length };
}
