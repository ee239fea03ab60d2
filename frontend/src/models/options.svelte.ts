/** The open chat's own model and switches. On the first screen they wait for the chat that is about to begin. */

import type { ChatOptions } from '../host/bindings';
import { host } from '../host/door';
import { mirror } from '../state/mirror.svelte';

const USUAL: ChatOptions = { model: null, off: [] };

let waiting = $state.raw(USUAL);

export function chatOptions(chat = mirror.chat): ChatOptions {
  return chat === null ? waiting : (mirror.chats?.find(({ id }) => id === chat)?.options ?? USUAL);
}

export async function changeChatOptions(chat: number | null, change: Partial<ChatOptions>): Promise<void> {
  const options = { ...chatOptions(chat), ...change };
  if (chat === null) waiting = options;
  else await host('set_chat_options', { chat, options });
}

/** As `provider/model`. */
export function modelInUse(): string | null {
  return chatOptions().model ?? mirror.setup?.model ?? null;
}

export function shortName(model: string): string {
  return model.slice(model.indexOf('/') + 1);
}

/** Runs a command that begins a chat if `chat` is `null`, and then gives it the options that wait. */
export async function withOptions(chat: number | null, command: (options?: ChatOptions) => Promise<number>): Promise<number> {
  if (chat !== null || waiting === USUAL) return command();
  const begun = await command(waiting);
  waiting = USUAL;
  return begun;
}
