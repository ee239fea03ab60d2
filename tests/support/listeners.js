import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { WebSocketServer } from 'ws';
import { serve } from './loopback.js';
import { atEnd } from './waiting.js';

export async function listen(t, kind = 'http', options = {}) {
  const listener = { connections: 0, requests: [] };
  const count = () => listener.connections++;
  if (kind === 'udp') {
    const socket = createSocket('udp4').on('message', count);
    await once(socket.bind(0, '127.0.0.1'), 'listening');
    atEnd(t, () => socket.close());
    listener.port = socket.address().port;
  } else {
    const server = kind === 'tcp' ? net.createServer((socket) => socket.resume()) : webServer(listener, options);
    listener.port = await serve(t, server.on('connection', count));
  }
  const scheme = kind === 'udp' ? 'udp' : options.tls ? 'https' : 'http';
  listener.origin = `${scheme}://127.0.0.1:${listener.port}`;
  return listener;
}

function webServer(listener, { tls, respond = (_, response) => response.end('ok') }) {
  const record = ({ method, url, headers }) => listener.requests.push({ method, url, headers });
  const sockets = new WebSocketServer({ noServer: true });
  return (tls ? https.createServer(tls) : http.createServer())
    .on('request', (request, response) => {
      record(request);
      for (const what of ['origin', 'headers', 'methods']) response.setHeader(`access-control-allow-${what}`, '*');
      respond(request, response);
    })
    .on('upgrade', (request, socket, head) => {
      record(request);
      sockets.handleUpgrade(request, socket, head, (client) => {
        client.on('error', () => {}).on('message', (data, binary) => client.send(data, { binary }));
      });
    });
}
