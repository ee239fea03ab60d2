/** What several parts of the window ask of the host. */

import type { ChatOptions, Edit, Server, ServerAction, Tool, ViewAction } from '../host/bindings';
import { host, problemOf } from '../host/door';
import { changeChatOptions, withOptions } from '../models/options.svelte';
import { mirror } from './mirror.svelte';
import { focusComposer, openChat } from './navigation';
import { attempt, screen } from './screen.svelte';

export interface OfferedTool {
  server: string;
  tool: Tool;
}

export function connectedServers(): Server[] {
  return mirror.servers.filter(({ status }) => status.state === 'ok');
}

/** The tools that the user can call. */
export function offeredTools(): OfferedTool[] {
  return connectedServers().flatMap(({ name, tools }) =>
    tools.filter((tool) => !tool.appOnly && !tool.disabled).map((tool) => ({ server: name, tool })),
  );
}

function isEntrypoint(tool: Tool): boolean {
  return tool.globalEntrypoint || tool.threadEntrypoint;
}

/** The tools that show a view, entrypoints first. */
export function apps(): OfferedTool[] {
  const showing = new Set(mirror.servers.filter(({ views }) => views).map(({ name }) => name));
  return offeredTools()
    .filter(({ server, tool }) => tool.hasView && showing.has(server))
    .sort((a, b) => Number(isEntrypoint(b.tool)) - Number(isEntrypoint(a.tool)));
}

/** Shows the chat that a command went to, unless the user has moved on meanwhile. */
export async function enterChat(command: Promise<number>): Promise<void> {
  const from = mirror.chat;
  const chat = await command;
  if (mirror.chat === from) openChat(chat);
}

export async function runTool(chat: number | null, server: string, tool: string, values: Record<string, unknown>): Promise<void> {
  const run = async (options?: ChatOptions) => {
    const begun = await host('run_tool', { chat, server, tool, arguments: values as never });
    if (options) await changeChatOptions(begun, options);
    return begun;
  };
  await enterChat(withOptions(chat, run));
  focusComposer();
}

export function sendPrompt(server: string, name: string, values: Record<string, string>): Promise<void> {
  const { chat } = mirror;
  return enterChat(withOptions(chat, (options) => host('send_prompt', { chat, server, name, arguments: values, options: options ?? null })));
}

function takesArguments({ inputSchema }: Tool): boolean {
  const schema: Record<string, unknown> = Object(inputSchema);
  return Object.keys(Object(schema.properties)).length > 0 || ['anyOf', 'oneOf', 'allOf', '$ref'].some((key) => key in schema);
}

/** Asks for the tool's arguments, if it has any, and calls it. */
export function startTool({ server, tool }: OfferedTool, chat: number | null): void {
  if (tool.hasView) expectView();
  if (takesArguments(tool)) screen.dialog = { type: 'tool', server, tool, chat };
  else attempt(runTool(chat, server, tool.name, {}));
}

export function openApp(app: OfferedTool): void {
  const chat = app.tool.globalEntrypoint && !app.tool.threadEntrypoint ? null : mirror.chat;
  if (isEntrypoint(app.tool)) attempt(runTool(chat, app.server, app.tool.name, {}));
  else startTool(app, chat);
}

const EXPECT_EVERY_MS = 1000;
let expectedAt = -Infinity;

export function expectView(): void {
  if (performance.now() - expectedAt < EXPECT_EVERY_MS) return;
  expectedAt = performance.now();
  attempt(host('expect_view'));
}

export function chooseModel(): void {
  screen.dialog = mirror.setup?.providers.length ? { type: 'model' } : { type: 'provider' };
}

/** For work that needs a model: with none, the user is led to choose one. */
export function attemptWithModel(work: Promise<unknown>): void {
  attempt(
    work.catch((error) => {
      if (problemOf(error).code !== 'noModel') throw error;
      chooseModel();
    }),
  );
}

export function editSettings(edit: Edit): Promise<unknown> {
  return host('edit_settings', { edit });
}

export function actOnServer(server: string, action: ServerAction): Promise<unknown> {
  return host('act_on_server', { server, action });
}

export function actOnView(view: number, action: ViewAction): void {
  attempt(host('act_on_view', { view, action }));
}
