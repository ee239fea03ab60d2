import * as fc from 'fast-check';
import { flushSync, mount, unmount } from 'svelte';
import { describe, expect, test } from 'vitest';
import { always } from '../test-support.js';
import { parse, StreamParser } from './blocks';
import Markdown from './Markdown.svelte';

function draw(text) {
  const target = document.createElement('div');
  const component = mount(Markdown, { target, props: { text } });
  flushSync();
  const drawn = target.firstElementChild.cloneNode(true);
  unmount(component);
  return drawn;
}

const joined = (pieces, separator) => fc.array(fc.constantFrom(...pieces), { maxLength: 14 }).map((list) => list.join(separator));

describe('what is drawn', () => {
  test('the usual Markdown', () => {
    const page = draw('# Title\n\n**bold** *it* ~~old~~ `a<b`\n\n3. three\n\n- [x] done\n\n| h |\n|--:|\n| c |\n\n```js\nx &amp; y\n```');
    const texts = ['h2', 'strong', 'em', 'del', 'code', 'ol[start="3"] li', 'th', 'td', 'pre'].map((tag) => page.querySelector(tag).textContent);
    expect(texts).toEqual(['Title', 'bold', 'it', 'old', 'a<b', 'three', 'h', 'c', 'x &amp; y']);
    expect(page.querySelector('input').checked).toBe(true);
  });

  test('text keeps its spacing, and entities and escapes are read', () => {
    expect(draw('a**b**[c](https://example.com), &lt;d&gt; &amp;amp; \\*e R&D').textContent).toBe('abc, <d> &amp; *e R&D');
  });

  test('HTML stays text', () => {
    expect(draw('A Vec<String> and <b onclick="x()">this</b>').textContent).toBe('A Vec<String> and <b onclick="x()">this</b>');
    expect(draw('<script>x()</script>').textContent).toBe('<script>x()</script>');
  });

  test('a remote image is a link that names its host; an embedded one is shown', () => {
    const page = draw('![cat](https://pictures.example/c.png?secret) ![dot](data:image/png;base64,AAAA)');
    expect([...page.querySelectorAll('img')].map(({ src }) => src)).toEqual(['data:image/png;base64,AAAA']);
    expect(page.querySelector('[role=link]').textContent).toBe('Open image cat (pictures.example)');
  });

  test.each(['javascript:x()', 'java&#115;cript:x()', 'file:///notes.txt', 'tauri://localhost', '/relative', '//example.com'])(
    '%s is no link',
    (href) => {
      const page = draw(`[here](${href})`);
      expect([page.textContent, page.querySelector('[role=link]')]).toEqual(['here', null]);
    },
  );

  test('a text of many blocks is whole and in order', () => {
    const numbers = Array.from({ length: 260 }, (_, index) => `Block ${index}`);
    expect([...draw(numbers.join('\n\n')).querySelectorAll('p')].map(({ textContent }) => textContent)).toEqual(numbers);
  });

  test('deep nesting is shown, not lost', () => {
    expect(draw(`${'>'.repeat(20_000)} deep`).textContent).toContain('deep');
  });

  test('a paragraph of endless marks stays plain', () => {
    const text = '_a*'.repeat(20_000);
    const paragraph = draw(text).firstElementChild;
    expect([paragraph.textContent === text, paragraph.childElementCount]).toEqual([true, 0]);
  });

  test('no input gives an element or attribute that could load or run anything', async () => {
    const pieces = [
      ...['<img src=x onerror=x()>', '<script>', '</script>', '<style>*{}</style>', '<iframe src=//a>', '<a href=//a>', '<form>', '<svg onload=x()>'],
      ...['![a](http://a/b)', '![a](data:image/svg+xml;base64,AA)', '[a](javascript:x)', '[a](http://a "t")', '<http://a>', '[a]: http://a', '![a]'],
      ...['\n', '\n\n', '`', '```', '*', '> ', '- ', '# ', '|a|\n|-|\n|', '&lt;', '"', '<!--', '<br>'],
    ];
    const tags = 'p div span h2 h3 h4 h5 h6 strong em del code pre blockquote ul ol li table thead tbody tr th td br hr button svg rect path';
    await always(joined(pieces, ''), (text) => {
      for (const element of draw(text).querySelectorAll('*')) {
        expect(tags.split(' ')).toContain(element.localName);
        expect(element.getAttributeNames().filter((name) => /^(on|src|href|action)/.test(name))).toEqual([]);
      }
    });
  });
});

describe('a stream', () => {
  const shape = (tokens) => tokens.filter(({ type }) => type !== 'space').map(({ type, raw }) => [type, raw.trim()]);

  test('gives the blocks of the whole text, however it is cut', async () => {
    const lines = ['', '', 'words', '# head', '- item', '  more', '1. one', '> quote', '```', '    code', '| a |', '|---|', '---', '===', 'crlf\r'];
    await always(joined(lines, '\n'), fc.integer({ min: 1, max: 9 }), (body, step) => {
      const text = `${body}\n\n# End`;
      const stream = new StreamParser();
      for (let end = 0; end < text.length; end += step) stream.parse(text.slice(0, end));
      expect(shape(stream.parse(text))).toEqual(shape(parse(text)));
    });
  });

  test('does not parse settled blocks again', () => {
    const stream = new StreamParser();
    const [first] = stream.parse('one\n\ntwo\n\nthree');
    expect(stream.parse('one\n\ntwo\n\nthree and more')[0]).toBe(first);
  });

  test('shows unfinished emphasis as it will be, and an unfinished link as text', () => {
    const inline = (text) => new StreamParser().parse(text)[0].tokens.map(({ type, text }) => [type, text]);
    expect(inline('**bol')).toEqual([['strong', 'bol']]);
    expect(inline('[site](https://exam')).toEqual([['text', 'site']]);
  });
});
