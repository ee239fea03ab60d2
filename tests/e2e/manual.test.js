// The manual's examples load, and its links lead somewhere.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, globSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { fixtureServer, officialServer, viewPage, workspace } from '../support/index.js';
import { argumentsOf, examplesOf, pages, tokensOf } from '../support/manual.js';
import { repository } from '../support/workspace.js';

const manual = pages.filter((page) => !page.startsWith('tests/'));
const parseJsonc = (text) => JSON.parse(text.replaceAll(/ \/\/ .*/g, ''));
const isSettings = ({ lang, text }) => /^jsonc?$/.test(lang) && /"(mcpServers|providers)":/.test(text);

/** The test that loads each kind of example, other than commands and settings. */
const LOADERS = {
  'docs/chats.md jsonc': 'src-tauri/crates/host/tests/host/export.rs',
  'docs/command-line.md jsonc': 'tests/e2e/manual.test.js',
  'docs/first-app.md html': 'tests/e2e/guide.test.js',
  'docs/first-app.md js': 'tests/e2e/guide.test.js',
  'docs/first-app.md text': 'tests/e2e/guide.test.js',
  'docs/policies.md toml': 'src-tauri/crates/policy/tests/policy/shipped.rs',
  'docs/writing-apps.md html': 'tests/conformance/dialects.test.js',
  'docs/writing-apps.md http': 'tests/conformance/sandbox.test.js',
  'docs/writing-apps.md json': 'tests/e2e/manual.test.js',
};

test('every example has a test that loads it', () => {
  for (const page of manual) {
    // A block with no language is a diagram. The settings crate's tests load all settings.
    for (const { lang } of tokensOf(page, 'code').filter((block) => block.lang && block.lang !== 'sh' && !isSettings(block))) {
      const loader = LOADERS[`${page} ${lang}`];
      assert.ok(loader, `Nothing loads the ${lang} of ${page}`);
      assert.ok(readFileSync(join(repository, loader), 'utf8').includes(page), `${loader} does not read ${page}`);
    }
  }
});

test('every command is one that the program or the checkout has', async (t) => {
  const place = workspace(t);
  const usage = execFileSync(join(repository, 'dev'), ['help'], { encoding: 'utf8' });
  const lines = pages.flatMap((page) => examplesOf(page, 'sh')).flatMap((block) => block.split('\n'));
  const commands = lines.map((line) => line.replace(/ +[#>|] .*/, ''));
  const ofVitrine = commands.filter((command) => command.startsWith('vitrine '));
  assert.ok(ofVitrine.length > 5);
  for (const command of ofVitrine) {
    // What comes before --help is parsed first, and nothing runs.
    const { code, stderr } = await place.cli([...argumentsOf(command), '--help']);
    assert.equal(code, 0, `${command}\n${stderr}`);
  }
  for (const command of commands) {
    if (command.startsWith('./dev ')) assert.ok(usage.includes(`./dev ${argumentsOf(command)[0]} `), command);
    for (const [path] of command.matchAll(/(?<=^| )tests\/\S+/g)) assert.ok(globSync(path, { cwd: repository }).length, command);
  }
});

test('the tool and the permissions of "Writing apps" pass a review', async (t) => {
  const [{ name, ...tool }, resource] = examplesOf('docs/writing-apps.md', 'json').map((text) => JSON.parse(text));
  const text = viewPage({ script: 'const use = () => [navigator.mediaDevices.getUserMedia, navigator.clipboard.writeText];' });
  const hello = await fixtureServer(t, {
    tools: { [name]: tool },
    resources: { [tool._meta.ui.resourceUri]: { text, mimeType: 'text/html;profile=mcp-app', ...resource } },
  });
  const { stdout } = await workspace(t, { servers: { hello }, policy: 'permissive' }).cli(['test', 'hello', '--json']);
  const { findings, tested } = JSON.parse(stdout);
  assert.deepEqual([findings, tested], [[], [{ tool: name, view: tool._meta.ui.resourceUri }]]);
});

test('`check --json` prints what the manual shows', async (t) => {
  const { stdout } = await workspace(t, { servers: { budget: officialServer('budget-allocator') } }).cli(['check', '--json']);
  assert.deepEqual(JSON.parse(stdout), parseJsonc(examplesOf('docs/command-line.md', 'jsonc')[0]));
});

test('every link within the project leads to a file, and to its heading', () => {
  const anchor = ({ text }) => text.toLowerCase().replaceAll(/[^\w -]/g, '').replaceAll(' ', '-');
  for (const page of pages) {
    for (const { href } of [...tokensOf(page, 'link'), ...tokensOf(page, 'image')].filter((link) => !URL.canParse(link.href))) {
      const [path, heading] = href.split('#');
      const target = path ? join(dirname(page), path) : page;
      assert.ok(existsSync(join(repository, target)), `${page} links to ${href}`);
      if (heading) assert.ok(tokensOf(target, 'heading').map(anchor).includes(heading), `${page} links to ${href}`);
    }
  }
});
