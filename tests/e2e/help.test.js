// --version, --help and completions.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { binary, workspace } from '../support/index.js';
import { run } from '../support/processes.js';
import { repository } from '../support/workspace.js';

const read = (file) => readFileSync(join(repository, file), 'utf8');
const section = (help, title) => help.match(new RegExp(`^${title}:\\n((?:.+\\n?)+)`, 'm'))?.[1].match(/.+/g) ?? [];
const parameters = (help) => ['Arguments', 'Options', 'Options of every command'].flatMap((it) => section(help, it));

test('the program describes itself', async (t) => {
  const place = workspace(t, { settings: null });
  const inBash = (script) => run('bash', ['-c', script], { env: { ...place.env, BINARY: binary }, cwd: place.home });
  async function printed(...args) {
    const { code, stdout, stderr } = await place.cli(args);
    assert.deepEqual({ code, stderr }, { code: 0, stderr: '' });
    return stdout;
  }

  const main = await printed('--help');
  const commands = section(main, 'Commands')
    .map((line) => line.match(/\S+/)[0])
    .filter((name) => name !== 'help');
  assert.ok(commands.includes('check'));
  const helps = [main];
  for (const command of commands) helps.push(await printed(command, '--help'));

  await t.test("--version gives the workspace's", async () => {
    assert.equal(await printed('--version'), `vitrine ${read('Cargo.toml').match(/^version = "(.*)"/m)[1]}\n`);
  });

  await t.test('every option and argument is described', () => {
    for (const help of helps) {
      assert.notDeepEqual(parameters(help), []);
      for (const line of parameters(help)) assert.match(line, /\S {2,}[A-Z]/);
    }
  });

  await t.test('every command has examples, which the parser accepts', async () => {
    for (const help of helps) {
      const examples = section(help, 'Examples');
      assert.notDeepEqual(examples, [], help);
      for (const example of examples) {
        // A fault before --help is reported in its place.
        const { code, stderr } = await inBash(`${example.replace('vitrine', '"$BINARY"').replace(/ > .*/, '')} --help`);
        assert.equal(code, 0, `${example}\n${stderr}`);
      }
    }
  });

  await t.test('the manual names every command and option', () => {
    const manual = read('docs/command-line.md') + read('docs/testing-apps.md');
    const options = helps.flatMap(parameters).flatMap((line) => line.match(/^ *(?:-., )?(--[\w-]+)/)?.[1] ?? []);
    for (const name of [...commands.map((it) => `vitrine ${it}`), ...options]) assert.ok(manual.includes(name), name);
  });

  await t.test('bash completes commands and options', async () => {
    const complete = async (...words) => {
      const line = `COMP_WORDS=(vitrine ${words.join(' ')}) COMP_CWORD=${words.length}`;
      const call = `_vitrine vitrine ${words.at(-1)} ${words.at(-2) ?? 'vitrine'}`;
      return (await inBash(`. <("$BINARY" completions bash); ${line}; ${call}; echo "\${COMPREPLY[@]}"`)).stdout;
    };
    assert.equal(await complete('imp'), 'import\n');
    assert.equal(await complete('test', '--scr'), '--screenshot\n');
  });

  await t.test('other shells get a script, and an unknown one is refused', async () => {
    for (const shell of ['zsh', 'fish', 'powershell', 'elvish']) {
      assert.match(await printed('completions', shell), /demo-server[^]*screenshot|screenshot[^]*demo-server/);
    }
    const { code, stderr } = await place.cli(['completions', 'csh']);
    assert.equal(code, 2);
    assert.match(stderr, /csh[^]*bash/);
  });

  await t.test('none of this writes a file', () => {
    for (const path of [dirname(place.settingsFile), place.dataDir]) assert.ok(!existsSync(path), path);
  });
});
