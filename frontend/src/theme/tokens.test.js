import { describe, expect, test } from 'vitest';
import { tokens } from './tokens';

function luminance(colour) {
  const [red, green, blue] = [1, 3, 5]
    .map((at) => parseInt(colour.slice(at, at + 2), 16) / 255)
    .map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

describe.each(['light', 'dark'])('the %s theme', (theme) => {
  const values = tokens(theme);
  const contrast = (...names) => {
    const [low, high] = names.map((name) => luminance(values[`--color-${name}`])).sort((a, b) => a - b);
    return (high + 0.05) / (low + 0.05);
  };

  test('has all 76 style variables', () => expect(Object.keys(values)).toHaveLength(76));

  test('text has a contrast of 4.5 on the backgrounds that it is used on', () => {
    const tones = ['info', 'success', 'warning', 'danger'];
    const plain = ['primary', 'secondary', 'tertiary'];
    const pairs = [
      ...[...plain, ...tones].flatMap((text) => plain.map((background) => [text, background])),
      ...tones.flatMap((tone) => [[tone, tone], ['primary', tone], ['secondary', tone]]),
      ['inverse', 'inverse'],
    ];
    expect(pairs.filter(([text, background]) => contrast(`text-${text}`, `background-${background}`) < 4.5)).toEqual([]);
  });

  test.each(['border-primary', 'ring-primary'])('%s has a contrast of 3', (name) => {
    expect(contrast(name, 'background-primary')).toBeGreaterThanOrEqual(3);
  });
});
