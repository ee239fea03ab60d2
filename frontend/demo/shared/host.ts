/** What a view asks of its host besides tools: the handshake, theme, size, state and the chat. */
import { notify, on, request } from './bridge';

interface HostContext {
  theme?: 'light' | 'dark';
  displayMode?: string;
  styles?: { variables?: Record<string, string> };
  viewState?: object | null;
}

interface Capabilities {
  viewState?: { readOnly?: boolean };
}

let capabilities: Capabilities = {};
let lastSave: Promise<unknown> = Promise.resolve();

/** An update holds only the fields that changed. */
function applyContext({ theme, displayMode, styles }: HostContext): void {
  const root = document.documentElement;
  if (theme) root.dataset.theme = theme;
  if (displayMode) root.dataset.mode = displayMode;
  for (const [name, value] of Object.entries(styles?.variables ?? {})) root.style.setProperty(name, value);
}

export function reportSize(): void {
  notify('ui/notifications/size-changed', { height: Math.ceil(document.body.getBoundingClientRect().height) });
}

/** Shakes hands. `restore` gets the state that the view last saved, before any tool result. */
export async function connect(restore: (state: object) => void): Promise<void> {
  applyContext({ theme: matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light' });
  on('ui/notifications/host-context-changed', applyContext);
  on('ui/resource-teardown', () => lastSave);
  on('ping', () => {});
  const host = await request<{ hostCapabilities?: Capabilities; hostContext?: HostContext }>('ui/initialize', {
    protocolVersion: '2026-01-26',
    appInfo: { name: document.title, version: '1.0.0' },
    appCapabilities: { availableDisplayModes: ['inline', 'fullscreen', 'pip'] },
  });
  capabilities = host.hostCapabilities ?? {};
  applyContext(host.hostContext ?? {});
  if (host.hostContext?.viewState) restore(host.hostContext.viewState);
  notify('ui/notifications/initialized');
  new ResizeObserver(reportSize).observe(document.body);
}

/** State is a convenience: the view works the same where the host does not keep it. */
export function saveState(state: object): void {
  if (!capabilities.viewState || capabilities.viewState.readOnly) return;
  lastSave = request('ui/set-view-state', { state }).catch(console.warn);
}

/** Tells the model, from its next turn on, what the user now sees. A host is free to refuse. */
export function tellModel(text: string): void {
  request('ui/update-model-context', { content: [{ type: 'text', text }] }).catch(console.warn);
}

/** Sends a message in the user's name, which starts a turn. */
export async function sendMessage(text: string): Promise<void> {
  const answer = await request<{ isError?: boolean }>('ui/message', {
    role: 'user',
    content: [{ type: 'text', text }],
  });
  if (answer.isError) throw new Error('The message was not sent.');
}
