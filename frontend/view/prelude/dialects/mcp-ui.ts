// Legacy MCP-UI: `{type, messageId?, payload}` messages, answered as @mcp-ui/client 5 answers them.

import { isObject, type Config, type Json } from '../config';
import { wrapper } from '../host';
import { Connection, maxHeightOf, unsupported } from './connection';
import { followHeight } from './height';

export function adaptMcpUi(config: Config): void {
  const meta = config.resourceMeta ?? {};
  const connection = new Connection(config, { changed: pushRenderData, echoed: receive });
  const stateHeight = followHeight(connection);
  let lastRenderData: string | undefined;

  const preferredSize = meta['mcpui.dev/ui-preferred-frame-size'];
  if (Array.isArray(preferredSize)) stateHeight(Number(String(preferredSize[1]).replace(/px$/, '')));
  addEventListener('load', () => sendRenderData());

  function renderData(): Json {
    const { hostContext, toolInput, toolResult } = connection.known;
    const { theme, locale, displayMode } = hostContext;
    const initial = meta['mcpui.dev/ui-initial-render-data'];
    const toolOutput = toolResult?.structuredContent ?? null;
    const surroundings = { theme, locale, displayMode, maxHeight: maxHeightOf(hostContext), toolInput, toolOutput };
    return { ...surroundings, ...(isObject(initial) ? initial : {}) };
  }

  function sendRenderData(messageId?: unknown): void {
    const data = renderData();
    lastRenderData = JSON.stringify(data);
    deliver('ui-lifecycle-iframe-render-data', messageId, { renderData: data });
  }

  function pushRenderData(): void {
    if (lastRenderData !== undefined && lastRenderData !== JSON.stringify(renderData())) sendRenderData();
  }

  function receive({ type, messageId, payload }: Json): void {
    if (typeof type !== 'string') return;
    const fields = isObject(payload) ? payload : {};
    if (type === 'ui-size-change') return stateHeight(fields.height);
    if (type === 'ui-lifecycle-iframe-ready' || type === 'ui-request-render-data') return sendRenderData(messageId);
    deliver('ui-message-received', messageId, {});
    act(type, fields).then(
      (response) => deliver('ui-message-response', messageId, { response }),
      (error: unknown) => deliver('ui-message-response', messageId, { error }),
    );
  }

  async function act(type: string, payload: Json): Promise<unknown> {
    switch (type) {
      case 'tool':
        return connection.callTool(payload.toolName, payload.params);
      case 'prompt':
        return connection.sendMessage(payload.prompt);
      case 'link':
        return connection.openLink(payload.url);
      case 'notify':
        connection.notify('notifications/message', { level: 'info', data: payload.message ?? '' });
        return { status: 'logged' };
      default:
        throw unsupported(`The MCP-UI message "${type.slice(0, 64)}"`);
    }
  }
}

function deliver(type: string, messageId: unknown, payload: Json): void {
  dispatchEvent(new MessageEvent('message', { source: wrapper, data: { type, messageId, payload } }));
}
