// What tests import. tests/README.md describes it.
export { launch } from './app.js';
export { fixtureServer } from './fixture/server.js';
export { viewPage } from './fixture/page.js';
export { listen } from './listeners.js';
export { call, cut, httpError, scriptedModel, thought } from './model/scripted.js';
export { demoServer, officialServer } from './real-servers.js';
export { hold, until } from './waiting.js';
export { binary, workspace } from './workspace.js';
