import assert from 'node:assert/strict';
import { test } from 'node:test';
import { start } from '../../support/processes.js';

const INSIDE = 'VITRINE_TEST_ISOLATED';
const PASSED_ON = ['PATH', 'VITRINE_BIN', 'VITRINE_TEST_TIMEOUT', 'VITRINE_TEST_ALL', 'VITRINE_SCREENSHOTS'];

/**
 * The one test of its file, run with a bare environment and a network that has only loopback.
 * For servers that listen on all interfaces.
 */
export function isolatedTest(name, body) {
  if (process.env[INSIDE]) return test(name, body);
  return test(name, async (t) => {
    const env = Object.fromEntries(PASSED_ON.map((variable) => [variable, process.env[variable]]));
    const walls = ['--dev-bind', '/', '/', '--proc', '/proc', '--unshare-net', '--unshare-pid', '--die-with-parent'];
    // An X server here cannot see which displays are taken outside.
    const displays = ['--perms', '1777', '--tmpfs', '/tmp/.X11-unix'];
    const command = [process.execPath, '--test-reporter=spec', process.argv[1]];
    const child = start('bwrap', [...walls, ...displays, ...command], { env: { ...env, [INSIDE]: '1' } });
    const code = await child.exited;
    t.diagnostic(child.output.stdout);
    assert.equal(code, 0, child.output.stderr);
  });
}
