// Runs the code and the commands of docs/first-app.md as they are written there.
import assert from 'node:assert/strict';
import { appendFileSync, existsSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { launch, until } from '../support/index.js';
import { argumentsOf, examplesOf } from '../support/manual.js';
import { repository } from '../support/workspace.js';

const guide = readFileSync(join(repository, 'docs/first-app.md'), 'utf8');
const blocks = (language) => examplesOf('docs/first-app.md', language);

test('the guide leads from an empty folder to a tested app', async (t) => {
  const app = await launch(t, { start: false });
  const inFolder = (name) => join(app.home, name);
  const [install, open, check] = blocks('sh');
  const { devDependencies } = JSON.parse(readFileSync(join(repository, 'package.json'), 'utf8'));
  for (const [, name, major] of install.matchAll(/ (@?[\w/-]+)@(\d+)/g)) assert.match(devDependencies[name], new RegExp(`^\\^?${major}\\.`));
  symlinkSync(join(repository, 'node_modules'), inFolder('node_modules'));
  for (const [, name, code] of guide.matchAll(/Save (?:this|it) as `(.+)`:\n\n```\w+\n([^]*?)^```/gm)) writeFileSync(inFolder(name), code);

  const absolute = (word) => (['vitrine.json', '.vitrine'].includes(word) ? inFolder(word) : word);
  await app.start(argumentsOf(open).map(absolute));
  const dice = async () => /\d \+ \d \+ \d/.exec(await app.views.text())?.[0];
  const first = await until('three dice', dice);
  await app.views.click('button', 'Roll again');
  await app.answer('Allow once');
  await app.waitFor('button', /context/i);

  writeFileSync(inFolder('.view.html.new'), readFileSync(inFolder('view.html'), 'utf8').replace('Roll again', 'Throw'));
  renameSync(inFolder('.view.html.new'), inFolder('view.html'));
  await app.views.waitFor('button', 'Throw', { enabled: true });
  assert.equal(await dice(), first);

  const [passes, fails] = blocks('text');
  const passed = await app.cli(argumentsOf(check));
  assert.deepEqual([passed.code, passed.stdout], [0, passes], passed.stderr);
  assert.ok(existsSync(inFolder('dice.png')));
  await app.quit();
  appendFileSync(inFolder('view.html'), blocks('html').at(-1));
  const failed = await app.cli(argumentsOf(check));
  assert.deepEqual([failed.code, failed.stdout], [1, fails], failed.stderr);
});
