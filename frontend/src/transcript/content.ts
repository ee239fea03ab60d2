/** MCP content blocks, which a server may have filled with anything, as parts that are safe to draw. */

export type Part =
  | { type: 'text'; name: string; text: string }
  | { type: 'image' | 'audio'; name: string; url: string }
  | { type: 'link'; name: string; uri: string; description: string }
  | { type: 'file'; name: string; mimeType: string; bytes: number };

function text(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

function binary(name: string, mimeType: string, base64: string): Part {
  const [essence, type] = /^(image|audio)\/[\w.+-]+/.exec(mimeType.toLowerCase()) ?? [];
  if (type === 'image' || type === 'audio') return { type, name, url: `data:${essence};base64,${base64}` };
  return { type: 'file', name, mimeType, bytes: Math.floor((base64.length * 3) / 4) };
}

export function partOf(value: unknown): Part {
  const block: Record<string, unknown> = Object(value);
  switch (block.type) {
    case 'text':
      return { type: 'text', name: '', text: text(block.text) };
    case 'image':
    case 'audio':
      return binary('', text(block.mimeType), text(block.data));
    case 'resource_link':
      return { type: 'link', name: text(block.title) || text(block.name), uri: text(block.uri), description: text(block.description) };
    case 'resource': {
      const resource: Record<string, unknown> = Object(block.resource);
      const name = text(resource.uri);
      if (typeof resource.blob === 'string') return binary(name, text(resource.mimeType), resource.blob);
      return { type: 'text', name, text: text(resource.text) };
    }
    default:
      return { type: 'text', name: '', text: JSON.stringify(value, null, 2) };
  }
}
