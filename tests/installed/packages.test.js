// Run by `./dev test-install deb`, with the .deb installed and both packages beside the harness.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { globSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { launch, until } from '../support/index.js';
import { repository } from '../support/workspace.js';

const ENTRY = '/usr/share/applications/vitrine.desktop';
const [deb, rpm] = ['deb', 'rpm'].map((kind) => globSync(join(repository, `../*.${kind}`))[0]);

const outputOf = (program, args, env) => execFileSync(program, args, { env, encoding: 'utf8' });
const lines = (program, ...args) => outputOf(program, args).trim().split('\n');
const entryValue = (key) => readFileSync(ENTRY, 'utf8').match(new RegExp(`^${key}=(.*)`, 'm'))[1];

function assertHolds(list, patterns) {
  for (const pattern of patterns) assert.match(list.join('\n'), new RegExp(`^${pattern.source}$`, 'm'));
}

const CONTENTS = [
  /\/usr\/bin\/vitrine/,
  /\/usr\/share\/applications\/vitrine.desktop/,
  /\/usr\/share\/icons\/hicolor\/48x48\/apps\/vitrine.png/,
  /\/usr\/share\/icons\/hicolor\/scalable\/apps\/vitrine.svg/,
  /\/usr\/share\/bash-completion\/completions\/vitrine/,
  /\/usr\/share\/fish\/.*\/vitrine.fish/,
  /\/usr\/share\/zsh\/.*\/_vitrine/,
  /.*\/vitrine\/(copyright|LICENSE)/,
  /.*\/vitrine\/THIRD-PARTY-NOTICES.txt/,
];
const PROGRAMS = [/bubblewrap/, /xdg-dbus-proxy/, /xdg-utils/];

test('the .deb is at most 15 MB, whole, and names what it needs', () => {
  assert.ok(statSync(deb).size <= 15e6, `It has ${statSync(deb).size} bytes.`);
  assertHolds(lines('dpkg', '--listfiles', 'vitrine'), CONTENTS);
  const depends = lines('dpkg-deb', '--field', deb, 'Depends')[0].split(', ');
  assertHolds(depends, [...PROGRAMS, /libc6 \(>= 2\.\d+\)/, /libwebkit2gtk-4.1-0 \(>= 2.42\)/]);
  const [version] = lines('dpkg-deb', '--field', deb, 'Version');
  assert.deepEqual(lines('vitrine', '--version'), [`vitrine ${version}`]);
});

test('the .rpm is whole, and names what it needs', () => {
  const query = (...args) => lines('rpm', '--query', '--package', ...args, rpm);
  assert.deepEqual(query('--queryformat', '%{NAME} %{LICENSE}'), ['vitrine MIT']);
  assertHolds(query('--list'), CONTENTS);
  assertHolds(query('--requires'), [...PROGRAMS, /libc.so.6\(GLIBC_2\.\d+\).*/, /libwebkit2gtk-4.1.so.0.*/]);
});

test('the notices name crates, npm packages and fonts, and no tool of the build', () => {
  const notices = readFileSync('/usr/share/doc/vitrine/THIRD-PARTY-NOTICES.txt', 'utf8');
  for (const name of ['tauri', 'ring', 'svelte', 'pdfjs-dist', '@fontsource/stix-two-math']) {
    assert.match(notices, new RegExp(`^${name} \\d`, 'm'));
  }
  assert.match(notices, /SIL OPEN FONT LICENSE/);
  assert.doesNotMatch(notices, /^(eslint|vitest|tauri-build|serde_derive) \d/m);
});

test('the desktop entry is valid', () => {
  assert.equal(outputOf('desktop-file-validate', [ENTRY]), '');
  assert.equal(entryValue('Exec'), 'vitrine');
});

test("on X11 the window has the entry's class", async (t) => {
  const { env } = await launch(t);
  const window = outputOf('xdotool', ['getactivewindow'], env).trim();
  assert.match(outputOf('xprop', ['-id', window, 'WM_CLASS'], env), new RegExp(`"${entryValue('StartupWMClass')}"`));
});

test("on Wayland the window's app id is the entry's name", async (t) => {
  const app = await launch(t, { wayland: true, env: { WAYLAND_DEBUG: 'client' } });
  const [, id] = await until('the app id', () => app.stderr.match(/set_app_id\("(.*)"\)/));
  assert.equal(`/usr/share/applications/${id}.desktop`, ENTRY);
});
