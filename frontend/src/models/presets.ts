/** The providers that the set-up offers. Several are one kind at different addresses. */

import type { Provider, ProviderKind } from '../host/bindings';

export interface Preset {
  kind: ProviderKind;
  /** Used when none is typed. With none, the kind's own is. */
  address?: string;
  /** For a preset that has no usual address. */
  example?: string;
  /** Where its key usually is. A preset with any needs a key, except Bedrock, which has AWS profiles. */
  variables?: string[];
  /** The host does not look in these variables by itself, so the settings have to name the one to use. */
  namesVariable?: boolean;
}

const ALL = {
  anthropic: { kind: 'anthropic', variables: ['ANTHROPIC_API_KEY'] },
  openai: { kind: 'openai', variables: ['OPENAI_API_KEY'] },
  gemini: { kind: 'gemini', variables: ['GEMINI_API_KEY', 'GOOGLE_API_KEY'] },
  bedrock: { kind: 'bedrock', variables: ['AWS_BEARER_TOKEN_BEDROCK', 'BEDROCK_API_KEY', 'AWS_ACCESS_KEY_ID', 'AWS_PROFILE'] },
  azure: { kind: 'openai', example: 'https://NAME.openai.azure.com', variables: ['AZURE_OPENAI_API_KEY'], namesVariable: true },
  openrouter: { kind: 'openai-compatible', address: 'https://openrouter.ai/api/v1', variables: ['OPENROUTER_API_KEY'], namesVariable: true },
  ollama: { kind: 'ollama', address: 'http://127.0.0.1:11434' },
  'llama.cpp': { kind: 'openai-compatible', address: 'http://127.0.0.1:8080/v1' },
  'lm-studio': { kind: 'openai-compatible', address: 'http://127.0.0.1:1234/v1' },
  vllm: { kind: 'openai-compatible', address: 'http://127.0.0.1:8000/v1' },
  custom: { kind: 'openai-compatible', example: 'https://example.com/v1' },
} satisfies Record<string, Preset>;

/** Also the name that a new provider gets. */
export type PresetName = keyof typeof ALL;
export const PRESETS: Record<PresetName, Preset> = ALL;
export const PRESET_NAMES = Object.keys(ALL) as PresetName[];

export function presetOf({ kind, baseUrl }: Provider): PresetName {
  if (kind === 'openai' && /^https:\/\/[^/]+\.azure\.com\//.test(baseUrl ?? '')) return 'azure';
  if (kind !== 'openai-compatible') return kind;
  return PRESET_NAMES.find((name) => PRESETS[name].kind === kind && PRESETS[name].address === baseUrl) ?? 'custom';
}

/** The `baseUrl` for what was typed: Bedrock also takes a region, and Azure the endpoint that its portal shows. */
export function addressFor(preset: PresetName, typed: string): string | null {
  const address = typed.trim();
  if (preset === 'bedrock' && /^[a-z]+(-[a-z]+)+-\d+$/.test(address)) return `https://bedrock-runtime.${address}.amazonaws.com`;
  if (preset === 'azure' && /^https?:\/\/[^/]+(\/openai)?\/?$/.test(address)) return address.replace(/(\/openai)?\/?$/, '/openai/v1');
  return address || (PRESETS[preset].address ?? null);
}

export function unusedName(name: string, providers: Provider[]): string {
  const taken = new Set(providers.map((provider) => provider.name));
  let unused = name;
  for (let number = 2; taken.has(unused); number++) unused = `${name}-${number}`;
  return unused;
}
