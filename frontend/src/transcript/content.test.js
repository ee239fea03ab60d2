import { expect, test } from 'vitest';
import { partOf } from './content';

test.each([
  [{ type: 'text', text: 'hi' }, { type: 'text', name: '', text: 'hi' }],
  [{ type: 'image', mimeType: 'image/PNG; x=1', data: 'AAAA' }, { type: 'image', name: '', url: 'data:image/png;base64,AAAA' }],
  [{ type: 'audio', mimeType: 'audio/wav', data: 'AAAA' }, { type: 'audio', name: '', url: 'data:audio/wav;base64,AAAA' }],
  [{ type: 'image', mimeType: 'text/html', data: 'AAAA' }, { type: 'file', name: '', mimeType: 'text/html', bytes: 3 }],
  [{ type: 'resource_link', name: 'n', uri: 'a://b' }, { type: 'link', name: 'n', uri: 'a://b', description: '' }],
  [{ type: 'resource', resource: { uri: 'a://b', text: 't' } }, { type: 'text', name: 'a://b', text: 't' }],
  [{ type: 'resource', resource: null }, { type: 'text', name: '', text: '' }],
  [null, { type: 'text', name: '', text: 'null' }],
])('%j is drawn as %j', (block, part) => expect(partOf(block)).toEqual(part));
