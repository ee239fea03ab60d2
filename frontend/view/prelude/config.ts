export type Json = Record<string, unknown>;

export interface ToolResult {
  content?: { type: string; text?: string }[];
  structuredContent?: unknown;
  isError?: boolean;
  _meta?: Json;
}

export interface HostContext {
  theme?: string;
  locale?: string;
  displayMode?: string;
  containerDimensions?: { height?: number; maxHeight?: number };
  deviceCapabilities?: { touch?: boolean; hover?: boolean };
  safeAreaInsets?: Record<'top' | 'right' | 'bottom' | 'left', number>;
  viewState?: Json | null;
}

/** What the host has told a view so far. */
export interface Known {
  hostContext: HostContext;
  toolInput: Json | null;
  toolResult: ToolResult | null;
}

/** The argument that the host gives the prelude. */
export interface Config {
  dialect: 'mcp-apps' | 'openai' | 'mcp-ui';
  theme: 'light' | 'dark';
  localStorage: Record<string, string>;
  /** In UTF-8 bytes of keys and values. */
  storageLimit: number;
  /** Those that were granted. */
  permissions: ('camera' | 'microphone' | 'geolocation' | 'clipboardWrite')[];
  /** Whether the view's policy allows eval and WebAssembly. */
  localCode: boolean;
  /** Set while the inspector is open, or `vitrine test` runs. */
  inspected?: 'panel' | 'test';
  /** For the dialects that have no handshake, whose pages read these values at once. */
  initial?: Known;
  /** The `_meta` of an MCP-UI resource. */
  resourceMeta?: Json;
}

export function isObject(value: unknown): value is Json {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
