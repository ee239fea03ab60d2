// Bundles each demo view into one self-contained page, which the demo crate embeds.
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { build } from 'vite';

const titles = { sales: 'Sales dashboard', orders: 'Order review', meeting: 'Meeting scheduler' };
const outputFolder = new URL('../dist/demo/', import.meta.url);

/** @param {string} name @param {string} title */
async function bundlePage(name, title) {
  const entry = fileURLToPath(new URL(`${name}/main.ts`, import.meta.url));
  const bundles = await build({
    configFile: false,
    logLevel: 'warn',
    publicDir: false,
    build: { write: false, lib: { entry, name, formats: ['iife'], cssFileName: name } },
  });
  const files = [bundles].flat().flatMap((bundle) => ('output' in bundle ? bundle.output : []));
  const script = files.map((file) => (file.type === 'chunk' ? file.code : '')).join('');
  const style = files.map((file) => (file.type === 'asset' ? file.source : '')).join('');
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${style}</style>
<body>
<script>${script}</script>
`;
}

await mkdir(outputFolder, { recursive: true });
for (const [name, title] of Object.entries(titles)) {
  const file = new URL(`${name}.html`, outputFolder);
  const page = await bundlePage(name, title);
  // Cargo rebuilds the crate whenever a page's modification time moves.
  if (page !== (await readFile(file, 'utf8').catch(() => null))) await writeFile(file, page);
}
