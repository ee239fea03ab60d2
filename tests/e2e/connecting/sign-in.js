import { createHash, randomUUID } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { listen } from '../../support/index.js';
import { sendJson } from '../../support/loopback.js';

/** An MCP server with one tool, `whoami`, behind an authorization server that approves everyone. */
export async function serverWithSignIn(t) {
  const challenges = new Map();
  const tokens = [];
  const results = {
    initialize: { protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo: { name: 'x', version: '1' } },
    'tools/list': { tools: [{ name: 'whoami', inputSchema: { type: 'object' } }] },
    'tools/call': { content: [{ type: 'text', text: 'You are signed in.' }] },
  };

  function mcp({ headers }, body) {
    if (!tokens.some((token) => headers.authorization === `Bearer ${token}`)) {
      return [401, {}, { 'www-authenticate': 'Bearer' }];
    }
    if (!body) return [405, {}];
    const { id, method } = JSON.parse(body);
    if (id === undefined) return [202, {}];
    const answer = results[method] ? { result: results[method] } : { error: { code: -32601, message: 'Unknown' } };
    return [200, { jsonrpc: '2.0', id, ...answer }];
  }

  const routes = {
    '/mcp': mcp,
    '/.well-known/oauth-protected-resource/mcp': () => [200, { resource: url, authorization_servers: [origin] }],
    '/.well-known/oauth-authorization-server': () => [
      200,
      {
        issuer: origin,
        authorization_endpoint: `${origin}/authorize`,
        token_endpoint: `${origin}/token`,
        registration_endpoint: `${origin}/register`,
        response_types_supported: ['code'],
        code_challenge_methods_supported: ['S256'],
      },
    ],
    '/register': (_, body) => [201, { ...JSON.parse(body), client_id: 'registered' }],
    '/authorize'(request) {
      const query = Object.fromEntries(new URL(request.url, origin).searchParams);
      const code = randomUUID();
      challenges.set(code, query.code_challenge);
      return [302, {}, { location: `${query.redirect_uri}?${new URLSearchParams({ code, state: query.state })}` }];
    },
    '/token'(_, body) {
      const form = new URLSearchParams(body);
      const proof = createHash('sha256').update(`${form.get('code_verifier')}`);
      if (challenges.get(form.get('code')) !== proof.digest('base64url')) return [400, { error: 'invalid_grant' }];
      tokens.push(randomUUID());
      return [200, { access_token: tokens.at(-1), token_type: 'Bearer', expires_in: 3600 }];
    },
  };

  async function respond(request, response) {
    const route = routes[new URL(request.url, origin).pathname] ?? (() => [404, {}]);
    const body = await text(request).catch(() => '');
    const [status, json, headers = {}] = route(request, body);
    for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
    sendJson(response, status, json);
  }

  const { origin } = await listen(t, 'http', { respond });
  const url = `${origin}/mcp`;
  return { entry: { url }, origin, tokens };
}
