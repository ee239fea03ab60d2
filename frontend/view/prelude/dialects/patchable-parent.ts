// The adapters that @mcp-ui/server puts into a page overwrite `window.parent.postMessage`, which only a
// same-origin parent allows. Those pages, and no others, get a stand-in for their parent.

import { wrapper } from '../host';

const ADAPTER_MARK = /\[(MCP Apps|MCPUI-Apps SDK) Adapter\]/;
const nativeSource = Object.getOwnPropertyDescriptor(MessageEvent.prototype, 'source')?.get;

/** The sender of a message, whatever the page is told. */
export function sourceOf(event: MessageEvent): unknown {
  return nativeSource?.call(event);
}

export function allowPatchingParent(): void {
  const examined = new WeakSet<Element>();
  const setParent = (value: unknown) =>
    Object.defineProperty(window, 'parent', { value, writable: true, enumerable: true, configurable: true });

  function getParent(): unknown {
    const script = document.currentScript;
    if (!script || examined.has(script)) return wrapper;
    examined.add(script);
    if (!ADAPTER_MARK.test(script.textContent ?? '')) return wrapper;

    const standIn = { postMessage: wrapper.postMessage.bind(wrapper) };
    Object.defineProperty(MessageEvent.prototype, 'source', {
      get(this: MessageEvent) {
        return sourceOf(this) === wrapper ? standIn : sourceOf(this);
      },
    });
    setParent(standIn);
    return standIn;
  }

  Object.defineProperty(window, 'parent', { get: getParent, set: setParent, enumerable: true, configurable: true });
}
