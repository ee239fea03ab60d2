// Bundles the scripts that run in a view's webview, which the binary embeds.
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { runInNewContext } from 'node:vm';
import { build } from 'vite';

const outputFolder = new URL('../dist/view/', import.meta.url);

/**
 * One line that can stand inside a script element.
 * @param {URL} entry
 */
async function bundle(entry) {
  const bundles = await build({
    configFile: false,
    logLevel: 'warn',
    publicDir: false,
    build: { write: false, lib: { entry: fileURLToPath(entry), name: 'bundle', formats: ['iife'] } },
  });
  const files = [bundles].flat().flatMap((result) => ('output' in result ? result.output : []));
  const code = files.map((file) => (file.type === 'chunk' ? file.code : '')).join('');
  if (/<\/script|<!--/i.test(code)) throw new Error(`${entry} holds text that would end its script element.`);
  // The minifier writes line breaks only inside template literals.
  return code.trim().replaceAll('\n', '\\n');
}

/** An expression for the prelude's function. It adds no line, so a view's errors keep their line numbers. */
async function buildPrelude() {
  return `(()=>{${await bundle(new URL('prelude/main.ts', import.meta.url))};return bundle})()`;
}

async function buildWrapper() {
  const source = new URL('wrapper/index.html', import.meta.url);
  let page = await readFile(source, 'utf8');
  for (const [element, path] of page.matchAll(/<script[^>]*\ssrc="([^"]+)"[^>]*>\s*<\/script>/g)) {
    const code = await bundle(new URL(path ?? '', source));
    const type = element.includes('type="module"') ? ' type="module"' : '';
    page = page.replace(element, () => `<script${type}>${code}</script>`);
  }
  return page;
}

/** The shell's style variables, light and dark, for `vitrine test`. */
async function buildThemes() {
  const code = await bundle(new URL('../src/theme/tokens.ts', import.meta.url));
  return JSON.stringify(runInNewContext(`${code};['light', 'dark'].map(bundle.tokens)`));
}

/**
 * Cargo rebuilds whenever an embedded file's modification time moves.
 * @param {string} name @param {string} text
 */
async function writeIfChanged(name, text) {
  const file = new URL(name, outputFolder);
  if (text !== (await readFile(file, 'utf8').catch(() => null))) await writeFile(file, text);
}

await mkdir(outputFolder, { recursive: true });
await writeIfChanged('prelude.js', await buildPrelude());
await writeIfChanged('themes.json', await buildThemes());
await writeIfChanged('wrapper.html', await buildWrapper());
