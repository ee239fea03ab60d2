import { isObject, type Config, type HostContext, type Json, type Known, type ToolResult } from '../config';
import { notify, post, report, wrapper } from '../host';
import { sourceOf } from './patchable-parent';

const METHOD_NOT_FOUND = -32601;

interface Listener {
  /** Something in `known` has changed. */
  changed(): void;
  /** A message of the page's own that was not JSON-RPC, which the host hands back. */
  echoed?(message: Json): void;
}

/** An ordinary MCP Apps session, held on behalf of a page that speaks another dialect. */
export class Connection {
  readonly known: Known;
  #listener: Listener;
  #pending = new Map<unknown, { resolve(result: Json): void; reject(error: Error): void }>();
  #requests = 0;
  #ready: Promise<void>;

  constructor(config: Config, listener: Listener) {
    this.known = config.initial ?? { hostContext: { theme: config.theme }, toolInput: null, toolResult: null };
    this.#listener = listener;
    addEventListener('message', (event) => this.#receive(event), true);
    this.#ready = this.#send('ui/initialize', {
      protocolVersion: '2026-01-26',
      appInfo: { name: `${config.dialect} adapter`, version: '1' },
      appCapabilities: {},
    }).then(({ hostContext }) => {
      notify('ui/notifications/initialized');
      this.#update({ hostContext: hostContext as HostContext });
    });
  }

  /** Rejects when the host refuses. */
  async request(method: string, params: Json): Promise<Json> {
    await this.#ready;
    return this.#send(method, params);
  }

  notify(method: string, params?: Json): void {
    void this.#ready.then(() => notify(method, params));
  }

  callTool(name: unknown, parameters: unknown): Promise<ToolResult> {
    return this.request('tools/call', { name, arguments: parameters ?? {} });
  }

  sendMessage(text: unknown): Promise<void> {
    return this.#act('ui/message', { role: 'user', content: [{ type: 'text', text }] });
  }

  openLink(url: unknown): Promise<void> {
    return this.#act('ui/open-link', { url });
  }

  async #act(method: string, params: Json): Promise<void> {
    const { isError } = await this.request(method, params);
    if (isError) throw new Error(`The host refused ${method}.`);
  }

  #send(method: string, params: Json): Promise<Json> {
    // The page may speak JSON-RPC as well, with ids of its own.
    const id = `vitrine-adapter-${this.#requests++}`;
    return new Promise((resolve, reject) => {
      post({ id, method, params });
      this.#pending.set(id, { resolve, reject });
    });
  }

  #update({ hostContext, ...rest }: Partial<Known>): void {
    Object.assign(this.known, rest, { hostContext: { ...this.known.hostContext, ...hostContext } });
    this.#listener.changed();
  }

  #receive(event: MessageEvent<unknown>): void {
    if (sourceOf(event) !== wrapper || !isObject(event.data) || event.data.jsonrpc !== '2.0') return;
    const { id, method, result, error } = event.data;
    const params = isObject(event.data.params) ? event.data.params : {};
    switch (method) {
      case undefined: {
        const pending = this.#pending.get(id);
        if (!pending) return;
        this.#pending.delete(id);
        event.stopImmediatePropagation();
        return isObject(error) ? pending.reject(new Error(String(error.message))) : pending.resolve(result as Json);
      }
      case 'vitrine/echo':
        event.stopImmediatePropagation();
        return isObject(params.message) ? this.#listener.echoed?.(params.message) : undefined;
      case 'ui/notifications/tool-input':
        return this.#update({ toolInput: isObject(params.arguments) ? params.arguments : {} });
      case 'ui/notifications/tool-result':
        return this.#update({ toolResult: params });
      case 'ui/notifications/host-context-changed':
        return this.#update({ hostContext: params });
      case 'ping':
      case 'ui/resource-teardown':
        return post({ id, result: {} });
      default:
        if (id !== undefined) post({ id, error: { code: METHOD_NOT_FOUND, message: 'Method not found' } });
    }
  }
}

/** Tells the user, through the view's frame, and the page, through the error. */
export function unsupported(feature: string): Error {
  report('unsupported', { feature });
  return new Error(`${feature} is not supported by this host.`);
}

export function maxHeightOf({ containerDimensions }: HostContext): number | undefined {
  return containerDimensions?.height ?? containerDimensions?.maxHeight;
}
