// ChatGPT Apps: `window.openai`.

import { isObject, type Config, type Json, type Known, type ToolResult } from '../config';
import { Connection, maxHeightOf, unsupported } from './connection';
import { followHeight } from './height';

/** `selectFiles` is left out: pages test for it before they offer it. */
const UNSUPPORTED = ['requestModal', 'requestCheckout', 'uploadFile', 'getFileDownloadUrl', 'setOpenInAppUrl'];

export function adaptOpenAi(config: Config): void {
  const connection = new Connection(config, { changed: () => setGlobals(globalsOf(connection.known)) });

  const openai: Json = {
    ...globalsOf(connection.known),
    widgetState: connection.known.hostContext.viewState ?? null,

    async callTool(name: string, parameters?: Json) {
      const result = await connection.callTool(name, parameters);
      return { ...result, isError: result.isError ?? false, result: textOf(result), meta: result._meta };
    },
    sendFollowUpMessage: ({ prompt }: Json) => connection.sendMessage(prompt),
    // It returns nothing in ChatGPT, so no page is ready for a rejection.
    openExternal: ({ href }: Json) => void connection.openLink(href).catch(() => {}),
    requestDisplayMode: ({ mode }: Json) => connection.request('ui/request-display-mode', { mode }),
    async setWidgetState(state: Json | null) {
      setGlobals({ widgetState: state });
      await connection.request('ui/set-view-state', { state: state ?? null });
      if (state && 'modelContent' in state) await tellModel(state.modelContent);
    },
    notifyIntrinsicHeight: followHeight(connection),
    requestClose: async () => connection.notify('ui/notifications/request-teardown'),
  };
  for (const name of UNSUPPORTED) openai[name] = () => Promise.reject(unsupported(`window.openai.${name}`));
  Object.assign(window, { openai });

  /** Unchanged values keep their identity, which React's external stores depend on. */
  function setGlobals(values: Json): void {
    const changed = Object.entries(values).filter(
      ([name, value]) => value !== openai[name] && JSON.stringify(value) !== JSON.stringify(openai[name]),
    );
    if (changed.length === 0) return;
    const globals = Object.fromEntries(changed);
    Object.assign(openai, globals);
    dispatchEvent(new CustomEvent('openai:set_globals', { detail: { globals } }));
  }

  function tellModel(content: unknown): Promise<Json> {
    if (typeof content === 'string') {
      return connection.request('ui/update-model-context', { content: [{ type: 'text', text: content }] });
    }
    const hasContent = isObject(content) && Object.keys(content).length > 0;
    return connection.request('ui/update-model-context', hasContent ? { structuredContent: content } : {});
  }
}

function globalsOf({ hostContext, toolInput, toolResult }: Known): Json {
  const { theme, locale, displayMode = 'inline', deviceCapabilities, safeAreaInsets } = hostContext;
  return {
    toolInput: toolInput ?? {},
    toolOutput: toolResult?.structuredContent ?? null,
    toolResponseMetadata: toolResult?._meta ?? null,
    theme,
    locale,
    displayMode,
    view: { mode: displayMode },
    maxHeight: maxHeightOf(hostContext),
    safeArea: { insets: safeAreaInsets ?? { top: 0, right: 0, bottom: 0, left: 0 } },
    userAgent: { device: { type: 'desktop' }, capabilities: { hover: true, touch: false, ...deviceCapabilities } },
  };
}

function textOf({ content = [] }: ToolResult): string {
  return content.flatMap((block) => (block.type === 'text' ? [block.text] : [])).join('\n');
}
