// One app with a fixture server and a scripted model, to which each test brings its own tools and views.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { call, fixtureServer, launch, scriptedModel, until, viewPage } from '../support/index.js';

export const REFUSED = -32000;
export const INVALID_REQUEST = -32600;
export const METHOD_NOT_FOUND = -32601;
export const INVALID_PARAMS = -32602;

export const text = (words) => ({ type: 'text', text: words });

/** The default policy with further rules. */
export function defaultPolicyWith(rules) {
  return { toml: `${readFileSync(new URL('../../policies/default.toml', import.meta.url), 'utf8')}\n${rules}` };
}

/** Asks about everything but the calls that open the views of `show`. */
export const asking = defaultPolicyWith('[[rule]]\naction = "call"\ncaller = "model"\ntool = "show*"\ndecision = "allow"');

export async function openStage(t, { policy = 'permissive', definition, otherServers, ...options } = {}) {
  const server = await fixtureServer(t, { ...definition, tools: { noop: {}, ...definition?.tools } });
  const model = await scriptedModel(t);
  const app = await launch(t, { servers: { shop: server, ...otherServers }, model, policy, ...options });
  await server.waitForMessage('resources/list');
  if (server.modern) await server.waitForMessage('subscriptions/listen');
  return new Stage(app, server, model);
}

/** Starts a chat in which the model gives these replies. */
export async function startChat(app, model, ...replies) {
  await app.click('button', 'New chat');
  model.script(...replies);
  await app.send('Go');
}

/** Chooses from the menu of the only view in the chat. */
export async function chooseFromMenu(app, item) {
  await app.click('button', 'View actions');
  await app.click('menuitem', item);
}

export async function closeView(app) {
  await chooseFromMenu(app, 'Close view');
  const shown = await app.waitForText(/This view is closed|Close this view\?/);
  if (shown.includes('Close this view?')) await app.click('button', 'Close view');
  await app.waitForText('This view is closed.');
}

class Stage {
  #shown = 0;

  constructor(app, server, model) {
    Object.assign(this, { app, server, model });
  }

  /** Adds to the server, and waits until the host has asked for the new lists. */
  async add({ tools = {}, resources = {} }) {
    const { server } = this;
    Object.assign(server.tools, tools);
    Object.assign(server.resources, resources);
    const since = server.received.length;
    for (const list of ['tools', 'resources']) server.notify(`notifications/${list}/list_changed`);
    const isListed = (list) => server.received.slice(since).some(({ method }) => method === `${list}/list`);
    await until('the host to list tools and resources again', () => isListed('tools') && isListed('resources'));
  }

  /** Adds a tool and has the model call it in a new chat. `page` is HTML, or the options of `viewPage`. */
  async start({ name = `show${++this.#shown}`, page = {}, ui, mimeType, tool, tools, resources, args = {} } = {}) {
    const html = typeof page === 'string' ? page : viewPage(page);
    await this.add({ tools: { ...tools, [name]: { view: { html, ui, mimeType }, ...tool } }, resources });
    const [views, requests] = [this.server.views.length, this.model.requests.length];
    await startChat(this.app, this.model, call(name, args));
    return {
      name,
      view: async () => Object.assign(await this.viewAt(views), { tool: name, uri: `ui://fixture/${name}` }),
      ended: async () => {
        await this.model.request(requests + 1);
        await this.app.idle();
      },
    };
  }

  /** The same, to the end of the turn. Gives the view, once it has its result. */
  async show(options) {
    const started = await this.start(options);
    const view = await started.view();
    await view.waitForMessage('ui/notifications/tool-result');
    await started.ended();
    return view;
  }

  viewAt(index) {
    return until('a view to finish its handshake', () => this.server.views[index]);
  }

  /** Gives the view that `act` makes load. */
  async viewAfter(act) {
    const count = this.server.views.length;
    await act();
    return this.viewAt(count);
  }

  /** Says something in the present chat, and gives the request that the model got. */
  async say(...replies) {
    const count = this.model.requests.length;
    this.model.script(...replies);
    await this.app.send('More');
    const request = await this.model.request(count);
    if (replies.length === 0) await this.app.idle();
    return request;
  }

  /** The records of the audit log about a subject. */
  async audit(subject) {
    const { code, stdout, stderr } = await this.app.cli(['audit', '--json']);
    assert.equal(code, 0, stderr);
    return stdout.trim().split('\n').map((line) => JSON.parse(line)).filter((record) => record.subject === subject);
  }
}

/** The host context as the view now knows it. */
export function contextOf(view) {
  const changes = view.messages('ui/notifications/host-context-changed').map(({ params }) => params);
  return Object.assign({}, view.host.hostContext, ...changes);
}

/** A promise that the test awaits later, after it has answered a question. */
export function pending(promise) {
  promise.catch(() => {});
  return promise;
}
