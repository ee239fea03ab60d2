// The licences of what the binary holds: the crates that are linked, and the npm packages that the bundler kept.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { build } from 'vite';
import { cargo, outputOf, repository } from './tools.js';

const LICENCE_FILE = /^(licen[cs]e|copying|copyright|notice|unlicense)(?!.*\.(rs|js|toml|spdx)$)/i;
const NOT_LINKED = /(^|[\\/])(tests?|examples|benches)([\\/]|$)/;
const RULE = '-'.repeat(79);

/** No manifest names these. */
const EMBEDDED = [
  {
    name: 'The Rust standard library',
    licence: 'MIT OR Apache-2.0',
    source: 'https://github.com/rust-lang/rust',
    authors: ['The Rust Project Contributors'],
    texts: [],
  },
  {
    name: 'SQLite, in libsqlite3-sys',
    licence: 'public domain',
    source: 'https://sqlite.org',
    texts: ['The authors of SQLite have dedicated it to the public domain.'],
  },
  {
    name: "Tauri's GStreamer plug-in, which its bundler adds on Linux",
    licence: 'Apache-2.0 OR MIT',
    source: 'https://github.com/tauri-apps/tauri',
    authors: ['Tauri Apps Contributors', 'the gstreamer-rs and gtk-rs developers'],
    texts: [],
  },
  {
    name: 'core-js, in pdfjs-dist',
    licence: 'MIT',
    source: 'https://github.com/zloirock/core-js',
    authors: ['Denis Pushkarev', 'CoreJS Company'],
    texts: [],
  },
];

const read = (file) => readFileSync(file, 'utf8').replaceAll('\r', '').trim();

function licenceTexts(folder, { recursive }) {
  return readdirSync(folder, { recursive, withFileTypes: true })
    .filter((entry) => entry.isFile() && LICENCE_FILE.test(entry.name))
    .filter((entry) => !NOT_LINKED.test(entry.parentPath.slice(folder.length)))
    .map((entry) => join(entry.parentPath, entry.name))
    .sort()
    .map(read);
}

function crates() {
  const tree = ['tree', '--locked', '--package=vitrine', '--edges=normal,no-proc-macro', '--prefix=none'];
  const linked = new Set(outputOf('cargo', [...tree, '--color=never']).match(/^\S+ v\S+/gm));
  return cargo.packages
    .filter((crate) => crate.source && linked.has(`${crate.name} v${crate.version}`))
    .map((crate) => ({
      name: `${crate.name} ${crate.version}`,
      licence: crate.license,
      source: crate.repository,
      authors: crate.authors,
      texts: licenceTexts(dirname(crate.manifest_path), { recursive: true }),
    }));
}

/** Vite's own list of licences leaves out fonts and workers. The pages of views and the demo import no package. */
async function npmPackages() {
  const root = join(repository, 'frontend');
  const { output } = await build({ root, logLevel: 'error', build: { write: false, assetsInlineLimit: 0 } });
  const files = output.flatMap((part) => (part.type === 'chunk' ? part.moduleIds : part.originalFileNames));
  const folders = files.flatMap((file) => file.match(/^[^\0]*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
  return [...new Set(folders.map((folder) => resolve(root, folder)))].map((folder) => {
    const manifest = JSON.parse(read(join(folder, 'package.json')));
    return {
      name: `${manifest.name} ${manifest.version}`,
      licence: manifest.license,
      source: manifest.repository?.url ?? manifest.homepage,
      authors: [manifest.author?.name ?? manifest.author ?? []].flat(),
      texts: licenceTexts(folder, { recursive: false }),
    };
  });
}

/** For a package that names its licence and ships no copy. */
function standardText({ name, licence, authors }) {
  if (!/^(.+ OR )?MIT( OR .+)?$/.test(licence)) throw new Error(`${name} is under ${licence}, and has no licence file.`);
  const holders = authors.map((author) => author.replace(/ *<.*/, '')).join(', ') || `the authors of ${name}`;
  return read(join(repository, 'LICENSE')).replace(/^Copyright .*/m, () => `Copyright (c) ${holders}`);
}

export async function thirdPartyNotices() {
  const parts = [...EMBEDDED, ...crates(), ...(await npmPackages())];
  const sections = new Map();
  for (const part of parts.toSorted((a, b) => a.name.localeCompare(b.name, 'en'))) {
    const heading = [part.name, part.licence && `(${part.licence})`, part.source].filter(Boolean).join(' ');
    for (const text of part.texts.length ? part.texts : [standardText(part)]) {
      sections.getOrInsert(text.replace(/\s+/g, ' '), { text, headings: new Set() }).headings.add(heading);
    }
  }
  const body = sections.values().map(({ text, headings }) => [RULE, ...headings, '', text, ''].join('\n'));
  return ['Vitrine contains the software and fonts below. Each text applies to those named above it.\n', ...body].join('\n');
}
