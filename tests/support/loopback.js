import { once } from 'node:events';
import { atEnd } from './waiting.js';

/** Has a TCP or HTTP server listen on a loopback port, by default a free one, until the test ends, and gives the port. */
export async function serve(t, server, port = 0) {
  const sockets = new Set();
  server.on('connection', (socket) => {
    sockets.add(socket);
    // Peers are killed all the time here.
    socket.on('error', () => {}).on('close', () => sockets.delete(socket));
  });
  // A loaded client can be slow to send, and can reuse a connection just as it times out.
  Object.assign(server, { keepAliveTimeout: 0, headersTimeout: 0, requestTimeout: 0 });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  atEnd(t, () => {
    server.close();
    sockets.forEach((socket) => socket.destroy());
  });
  return server.address().port;
}

export function sendJson(response, status, body) {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

/** Starts a stream of server-sent events, and gives the function that sends one. */
export function eventStream(response, headers) {
  response.writeHead(200, { 'content-type': 'text/event-stream', ...headers }).flushHeaders();
  return (data, event) => {
    const text = typeof data === 'string' ? data : JSON.stringify(data);
    if (!response.writableEnded) response.write(`${event ? `event: ${event}\n` : ''}data: ${text}\n\n`);
  };
}
