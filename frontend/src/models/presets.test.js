import { expect, test } from 'vitest';
import { addressFor, PRESET_NAMES, presetOf, PRESETS, unusedName } from './presets';

test.each([
  ['anthropic', ' ', null],
  ['vllm', '', 'http://127.0.0.1:8000/v1'],
  ['vllm', ' http://box:9000/v1 ', 'http://box:9000/v1'],
  ['bedrock', 'us-gov-west-1', 'https://bedrock-runtime.us-gov-west-1.amazonaws.com'],
  ['bedrock', 'https://gateway.example', 'https://gateway.example'],
  ['azure', 'https://mine.openai.azure.com/', 'https://mine.openai.azure.com/openai/v1'],
  ['azure', 'https://mine.openai.azure.com/openai', 'https://mine.openai.azure.com/openai/v1'],
  ['azure', 'https://mine.openai.azure.com/openai/v1/', 'https://mine.openai.azure.com/openai/v1/'],
])('%s with %j has the address %j', (preset, typed, address) => expect(addressFor(preset, typed)).toBe(address));

test.each(PRESET_NAMES)('a provider made from %s is edited as that', (name) => {
  const { kind, example = '' } = PRESETS[name];
  expect(presetOf({ name: 'mine', kind, baseUrl: addressFor(name, example) })).toBe(name);
});

test('a second provider of a preset does not replace the first', () => {
  expect(unusedName('vllm', [{ name: 'vllm' }, { name: 'vllm-2' }])).toBe('vllm-3');
});
