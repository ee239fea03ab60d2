// MCP Inspector and sunpeak: each is a Node server and a Chromium window.
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { isRunning, processTree, start, stop } from '../support/processes.js';
import { until } from '../support/waiting.js';
import { Browser } from './browser.js';

const PACKAGES = ['@modelcontextprotocol/inspector@2.19.0', 'sunpeak@0.20.79'];
const folder = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'vitrine-bench');

/** Gives the versions in use. */
export function installPeers() {
  const stamp = join(folder, `installed-${encodeURIComponent(PACKAGES)}`);
  if (!existsSync(stamp)) {
    console.error(`Installing the peers in ${folder}`);
    mkdirSync(folder, { recursive: true });
    const flags = ['--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
    execFileSync('npm', ['install', ...flags, ...PACKAGES], { stdio: ['ignore', 2, 2] });
    writeFileSync(stamp, '');
  }
  const chromium = execFileSync('chromium', ['--version'], { encoding: 'utf8', stdio: 'pipe' });
  return [...PACKAGES, chromium.split(' ', 2).join(' ')].join(', ');
}

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => String(server.address().port));
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

/** Runs in the page. `name` is how the control's text begins. */
function control(selector, name, clicks) {
  const isIt = (element) => element.textContent.trim().startsWith(name);
  const found = [...document.querySelectorAll(selector)].find((element) => isIt(element) && !element.disabled);
  if (clicks) found?.click();
  return Boolean(found);
}

const see = (page, selector, name = '') => page(`${selector} ${name}`, control, selector, name, false);
const click = (page, selector, name = '') => page(`${selector} ${name}`, control, selector, name, true);

const inspector = {
  name: 'MCP Inspector',
  command({ entry }, [port, sandboxPort, appPort], home) {
    const [config, token] = [join(home, 'inspector.json'), randomUUID()];
    writeFileSync(config, JSON.stringify({ mcpServers: { server: entry } }));
    const env = {
      HOST: '127.0.0.1',
      CLIENT_PORT: port,
      MCP_SANDBOX_PORT: sandboxPort,
      MCP_APP_ORIGIN_PORT: appPort,
      MCP_AUTO_OPEN_ENABLED: 'false',
      MCP_INSPECTOR_SECRET_STORE: 'memory',
      MCP_INSPECTOR_API_TOKEN: token,
    };
    return { program: 'mcp-inspector', args: ['--config', config], env, query: `?MCP_INSPECTOR_API_TOKEN=${token}` };
  },
  usable: (page) => see(page, '[role=switch]'),
  async readyView(page, { tool, title = tool }) {
    await click(page, '[role=switch]');
    await click(page, 'label', 'Apps');
    // Its log of messages slows each round trip.
    await page('the log to shut', () => {
      const close = document.querySelector('[aria-label="Close monitoring sidebar"]');
      close?.click();
      return !close;
    });
    await see(page, 'button', title);
    return () => click(page, 'button', title);
  },
};

const sunpeak = {
  name: 'sunpeak',
  command: ({ entry, tool }, [port, sandboxPort]) => ({
    program: 'sunpeak',
    args: ['inspect', '--server', [entry.command, ...entry.args].join(' '), '--port', port],
    env: { CI: '1', SUNPEAK_HOST: '127.0.0.1', SUNPEAK_SANDBOX_PORT: sandboxPort },
    query: `?tool=${tool}`,
  }),
  usable: (page) => see(page, 'button', 'Run'),
  readyView: (page) => () => click(page, 'button', 'Run'),
};

/** It shares Vitrine's screen and home, where the servers write their reports. */
function host(peer, app) {
  const { HOME, DISPLAY, LANG, TZ, PATH, XDG_RUNTIME_DIR } = app.env;
  const common = {
    HOME,
    DISPLAY,
    LANG,
    TZ,
    XDG_RUNTIME_DIR,
    PATH,
    DO_NOT_TRACK: '1',
    NO_COLOR: '1',
  };
  let server, browser, url, unusedPage;

  async function openWindow() {
    const page = await browser.open(url);
    await peer.usable(page);
    return page;
  }

  return {
    name: peer.name,
    processTree: () => [server.pid, browser.pid].flatMap(processTree),
    async launch(mcpServer) {
      const ports = await freePorts(3);
      const { program, args, env, query } = peer.command(mcpServer, ports, HOME);
      const origin = `http://127.0.0.1:${ports[0]}`;
      [url, browser] = [`${origin}/${query}`, new Browser(common)];
      const began = performance.now();
      server = start(process.execPath, [join(folder, 'node_modules/.bin', program), ...args], {
        cwd: HOME,
        env: { ...common, ...env },
      });
      const isListening = () => {
        if (!isRunning(server)) throw new Error(`${peer.name} ended: ${server.output.stderr}`);
        return server.output.stdout.includes(origin);
      };
      await until(`${peer.name} to listen`, isListening, { interval: 5 });
      unusedPage = await openWindow();
      return performance.now() - began;
    },
    /** A window holds one view, so each further view gets a window. */
    async readyView(mcpServer) {
      const page = unusedPage ?? (await openWindow());
      unusedPage = undefined;
      return peer.readyView(page, mcpServer);
    },
    quit: () => Promise.all([browser.close(), stop(server)]),
  };
}

export const peers = (app) => [inspector, sunpeak].map((peer) => host(peer, app));
