// Writes docs/conformance.md from the requirements and the names of the tests: node tests/conformance/table.js
import { readdir, readFile, writeFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { groups } from './requirements.js';

export const page = new URL('../../docs/conformance.md', import.meta.url);

const INTRODUCTION = `# Conformance

Vitrine implements MCP Apps (\`io.modelcontextprotocol/ui\`, protocol version \`2026-01-26\`), the draft that follows it and
the additions of the official SDK. Each row below is a requirement, with the tests that hold Vitrine to it. They run the
unmodified binary in a real window on Linux (WebKitGTK), with real server processes and a scripted model. The ids are
Vitrine's own. [Writing apps](writing-apps.md) describes the same from an author's side.

\`\`\`sh
./dev test tests/conformance/*.test.js   # runs the suite
node tests/conformance/table.js          # writes this page from it
\`\`\`

The suite's camera and microphone are WebKit's mock devices, and its location is a fixed one: no real device or location
service is tried. It reaches no origin on the internet, so the official examples that
need one (map, video-resource, wiki-explorer, the sound of sheet-music, the standard fonts of pdf) are left out.
The transcript example draws and responds, but cannot transcribe, as WebKitGTK has no speech recognition.
`;

/** A test that is skipped, or has any other option, does not match. */
const TEST_WITH_IDS = /\btest\(\s*(['"])((?:[A-Z]-\d\d(?:, )?)+): (.+?)\1,\s*(?:async )?\(/g;

export async function suiteTests() {
  const files = (await readdir(new URL('.', import.meta.url))).filter((file) => file.endsWith('.test.js')).sort();
  const tests = [];
  for (const file of files) {
    const source = await readFile(new URL(file, import.meta.url), 'utf8');
    for (const [, , ids, name] of source.matchAll(TEST_WITH_IDS)) tests.push({ file, ids: ids.split(', '), name });
  }
  return tests;
}

export function render(tests) {
  const sections = groups.map(({ title, requirements }) => {
    const hasLevels = requirements.some(([, level]) => level);
    const row = (id, level, ...rest) => `| ${[id, ...(hasLevels ? [level] : []), ...rest].join(' | ')} |`;
    const rows = requirements.map(([id, level, requirement, remark]) => {
      const links = tests.filter(({ ids }) => ids.includes(id)).map(({ file, name }) => `[${name}](../tests/conformance/${file})`);
      return row(id, level, remark ? `${requirement} *${remark}*` : requirement, links.join('<br>'));
    });
    return [`## ${title}`, '', row('Id', 'Level', 'Requirement', 'Tests'), row('---', '---', '---', '---'), ...rows, ''].join('\n');
  });
  return [INTRODUCTION, ...sections].join('\n');
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await writeFile(page, render(await suiteTests()));
