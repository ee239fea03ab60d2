/** The view's end of MCP Apps: JSON-RPC over `postMessage`. */

export interface ToolResult {
  content?: { type: string; text?: string }[];
  structuredContent?: unknown;
  isError?: boolean;
}

interface Message {
  jsonrpc: '2.0';
  id?: number | string;
  method?: string;
  params?: unknown;
  result?: unknown;
  error?: { code: number; message: string };
}

const METHOD_NOT_FOUND = -32601;

const awaited = new Map<Message['id'], (answer: Message) => void>();
const handlers = new Map<string, (params: never) => unknown>();
let nextId = 0;

function post(message: Omit<Message, 'jsonrpc'>): void {
  // A sandboxed view cannot know its host's origin.
  window.parent.postMessage({ jsonrpc: '2.0', ...message }, '*');
}

export function notify(method: string, params: object = {}): void {
  post({ method, params });
}

/** Has no time limit, as the host may be waiting for the user's consent. */
export function request<Result>(method: string, params: object): Promise<Result> {
  const id = nextId++;
  return new Promise((resolve, reject) => {
    awaited.set(id, ({ result, error }) => {
      awaited.delete(id);
      if (error) reject(new Error(error.message));
      else resolve(result as Result);
    });
    post({ id, method, params });
  });
}

/** Handles a notification, or a request, which is answered once the handler is done. */
export function on<Params>(method: string, handler: (params: Params) => unknown): void {
  handlers.set(method, handler);
}

export function textOf(result: ToolResult): string {
  return (result.content ?? []).flatMap((block) => block.text ?? []).join('\n');
}

/** The server's refusal, as opposed to the host's or the user's. */
export class ToolFailure extends Error {}

/** Calls a tool of the view's own server and gives its structured result. */
export async function callTool<Data>(name: string, input: object): Promise<Data> {
  const result = await request<ToolResult>('tools/call', { name, arguments: input });
  if (result.isError) {
    const failure = result.structuredContent as { message?: string } | undefined;
    throw failure?.message ? new ToolFailure(failure.message) : new Error(textOf(result));
  }
  return result.structuredContent as Data;
}

window.addEventListener('message', async ({ source, data }: MessageEvent<Message | null>) => {
  if (source !== window.parent || data?.jsonrpc !== '2.0') return;
  const { id, method, params } = data;
  if (method === undefined) return awaited.get(id)?.(data);
  const handler = handlers.get(method);
  await handler?.((params ?? {}) as never);
  if (id === undefined) return;
  if (handler) post({ id, result: {} });
  else post({ id, error: { code: METHOD_NOT_FOUND, message: `Unknown method ${method}` } });
});
