// Runs code in the shell's page, through WebKit's remote inspector. Only a debug build lets that see the page.
import { once } from 'node:events';
import { types } from 'node:util';
import WebSocket from 'ws';
import { atEnd, inTime, until } from '../../support/waiting.js';

/** The port is fixed, so this is for tests with a network of their own. */
const ADDRESS = '127.0.0.1:9222';
/** The inspector's socket takes messages of up to 128 kB. */
const PIECE = 30_000;

export const inspectable = { WEBKIT_INSPECTOR_HTTP_SERVER: ADDRESS };

/** Gives `evaluate(function or source, ...args)`, which gives the JSON value, awaited if the function is `async`. */
export async function shellPage(t) {
  const path = await until('the page of a debug build to be listed', async () => {
    const list = await fetch(`http://${ADDRESS}/`).then((response) => response.text(), String);
    return list.match(/tauri:\/\/[^]*?(\/socket\/\d+\/\d+\/WebPage)/)?.[1];
  });
  const socket = new WebSocket(`ws://${ADDRESS}${path}`);
  socket.on('error', () => {});
  atEnd(t, () => socket.terminate());
  const [created] = await inTime('the inspector to name its target', once(socket, 'message'));
  const { targetId } = JSON.parse(created).params.targetInfo;

  const waiting = new Map();
  let count = 0;
  socket.on('message', (data) => {
    const { method, params } = JSON.parse(data);
    // The inspector holds each answer back until its last packet is acknowledged, which an idle socket delays.
    if (method !== 'Target.dispatchMessageFromTarget') return socket.pong();
    const answer = JSON.parse(params.message);
    waiting.get(answer.id)?.(answer);
  });

  async function ask(method, params) {
    const id = ++count;
    const answered = new Promise((resolve) => waiting.set(id, resolve));
    const message = JSON.stringify({ id, method, params });
    socket.send(JSON.stringify({ id, method: 'Target.sendMessageToTarget', params: { targetId, message } }));
    const { result, error } = await inTime(`the page to answer ${method}`, answered);
    if (error || result.wasThrown) throw new Error(error?.message ?? result.result.description ?? JSON.stringify(result));
    return result.result;
  }

  async function runScript(source) {
    await ask('Runtime.evaluate', { expression: 'globalThis.pieces = []' });
    for (let start = 0; start < source.length; start += PIECE) {
      await ask('Runtime.evaluate', { expression: `pieces.push(${JSON.stringify(source.slice(start, start + PIECE))})` });
    }
    await ask('Runtime.evaluate', { expression: "void (0, eval)(pieces.join(''))" });
  }

  return async (code, ...args) => {
    if (typeof code === 'string') return runScript(code);
    const expression = `(${code})(...${JSON.stringify(args)})`;
    if (!types.isAsyncFunction(code)) return (await ask('Runtime.evaluate', { expression, returnByValue: true })).value;
    const { objectId } = await ask('Runtime.evaluate', { expression });
    return (await ask('Runtime.awaitPromise', { promiseObjectId: objectId, returnByValue: true })).value;
  };
}
