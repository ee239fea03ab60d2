import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setImmediate } from 'node:timers/promises';
import { eventStream, sendJson, serve } from '../loopback.js';
import { isHold, until } from '../waiting.js';
import { dialects } from './dialects.js';

export const call = (name, args = {}) => ({ call: name, pieces: Array.isArray(args) ? args : [JSON.stringify(args)] });
export const thought = (text) => ({ thought: text });
export const cut = Symbol('cut');
export const httpError = (status, message) => ({ status, message });

export async function scriptedModel(t, replies = [], { kind = 'openai-compatible', name = 'scripted-model', port: wanted } = {}) {
  const dialect = dialects[kind];
  const script = [...replies];
  const requests = [];
  let calls = 0;

  async function reply(incoming, response) {
    const body = await json(incoming).catch(() => undefined);
    if (!body) return response.destroy();
    const request = { body, headers: incoming.headers, text: allText(body), hungUp: false, ...dialect.read(body) };
    requests.push(request);
    let dropped = false;
    response.on('close', () => (request.hungUp = !response.writableEnded && !dropped));

    const next = script.shift() ?? 'Done.';
    const steps = [typeof next === 'function' ? await next(request) : next].flat();
    const failure = steps.find((step) => step.status);
    if (failure) {
      for (const step of steps.filter(isHold)) await step.wait();
      return sendJson(response, failure.status, {
        type: 'error',
        error: { type: 'api_error', message: failure.message },
      });
    }
    const stream = dialect.stream(eventStream(response), name);
    for (const step of steps.flatMap((step) => [step, ...(step.pieces?.map(asArguments) ?? [])])) {
      if (step === cut) {
        dropped = true;
        // Node holds back what was written until the next tick.
        await setImmediate();
        return response.socket?.end();
      }
      if (isHold(step)) await step.wait();
      else if (typeof step === 'string') stream.text(step);
      else if (step.thought) stream.thought(step.thought);
      else if (step.call) stream.call(`call_${++calls}`, step.call);
      else stream.arguments(step.json);
    }
    stream.end();
    response.end();
  }

  const server = createServer((request, response) => {
    if (request.method === 'POST' && request.url === dialect.path) reply(request, response);
    else if (request.url.startsWith('/v1/models')) sendJson(response, 200, { data: [{ id: name }] });
    else sendJson(response, 404, { error: { message: `Nothing is served at ${request.url}` } });
  });
  const port = await serve(t, server, wanted);
  return {
    name,
    entry: { kind, baseUrl: `http://127.0.0.1:${port}/v1`, apiKey: 'scripted-key' },
    requests,
    script: (...more) => void script.push(...more),
    request: (index = 0) => until(`request ${index} to the model`, () => requests[index]),
  };
}

const asArguments = (piece) => (typeof piece === 'string' ? { json: piece } : piece);

function allText({ system, messages }) {
  const texts = (value) => {
    if (typeof value === 'string') return [value];
    return Array.isArray(value) ? value.flatMap(texts) : value ? texts(value.text ?? value.content) : [];
  };
  return texts([system, messages]).join('\n');
}
