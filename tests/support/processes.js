import { spawn } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { inTime } from './waiting.js';

/**
 * Starts a program that the kernel ends if this process dies first.
 * The child gains `output` (`{ stdout, stderr }` so far) and `exited`, a promise of its code or signal.
 */
export function start(command, args, options) {
  const child = spawn('setpriv', ['--pdeathsig', 'TERM', command, ...args], options);
  child.output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => (child.output[name] += text));
  }
  // A program may end without reading its input.
  child.stdin.on('error', () => {});
  child.exited = new Promise((resolve, reject) => {
    child.on('error', reject).on('exit', (code, signal) => resolve(code ?? signal));
  });
  return child;
}

export const isRunning = (child) => child.exitCode === null && child.signalCode === null;

export async function stop(child) {
  child.kill('SIGTERM');
  await inTime('a process to end', child.exited, 5000).catch(() => child.kill('SIGKILL'));
  await child.exited;
}

/** Runs a program to its end. */
export async function run(command, args, { input = '', ...options } = {}) {
  const child = start(command, args, options);
  const closed = new Promise((resolve) => child.on('close', resolve));
  child.stdin.end(input);
  try {
    const [code] = await inTime(`${[command, ...args].join(' ')} to end`, Promise.all([child.exited, closed]));
    return { code, ...child.output };
  } catch (error) {
    child.kill('SIGKILL');
    error.message += `\n${child.output.stdout}${child.output.stderr}`;
    throw error;
  }
}

/** Empty if the process has gone, or is another user's. */
export function readProc(pid, file) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

/** The fields of `/proc/PID/stat` from the third on. */
export function statFields(pid) {
  const stat = readProc(pid, 'stat');
  return stat.slice(stat.lastIndexOf(')') + 2).split(' ');
}

const pids = () =>
  readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map(Number);

function describe(pid) {
  const command = readProc(pid, 'cmdline').split('\0');
  return {
    pid,
    parent: Number(statFields(pid)[1]),
    // The kernel's own name for it is cut at 15 characters.
    name: command[0].split('/').at(-1),
    command: command.join(' ').trim(),
  };
}

const isAlive = ({ command }) => command !== '';

export function processesWithHome(home) {
  const hasHome = (pid) => readProc(pid, 'environ').split('\0').includes(`HOME=${home}`);
  return pids().filter(hasHome).map(describe).filter(isAlive);
}

/** The process and all below it, as a list. */
export function processTree(root) {
  const all = pids().map(describe).filter(isAlive);
  const tree = all.filter(({ pid }) => pid === root);
  for (const { pid } of tree) tree.push(...all.filter(({ parent }) => parent === pid));
  return tree;
}
