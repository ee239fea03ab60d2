// Brings up every screen of the window in turn, in any language.
import { join } from 'node:path';
import { call, cut, demoServer, fixtureServer, hold, httpError, launch, scriptedModel, thought, until, viewPage } from '../../support/index.js';
import { inspectable, shellPage } from './page.js';
import { wordsOf } from './words.js';

const LOCALES = { en: 'en_US.UTF-8', 'zh-Hans': 'zh_CN.UTF-8' };

const ANSWER = `## Pears

They ripen **after** picking; see [the guide](https://example.com). 梨要放几天才好吃。

| Kind | Days |
|---|---|
| Comice | 5 |

- [x] Pick
- [ ] Wait $2^3$ days

\`\`\`js
const ripe = pears.filter((pear) => pear.days > 4); // "soft"
\`\`\``;

const FORM = {
  type: 'object',
  properties: {
    name: { type: 'string', description: 'Who gets it' },
    size: { type: 'string', enum: ['small', 'large'] },
    count: { type: 'integer' },
    gift: { type: 'boolean' },
  },
  required: ['name'],
};

function shop(t) {
  const appCapabilities = { availableDisplayModes: ['inline', 'fullscreen', 'pip'] };
  const html = viewPage({ head: '<style>html { color-scheme: light dark }</style>', body: '<button>Buy</button>', appCapabilities });
  return fixtureServer(t, {
    instructions: 'Sell fruit.',
    tools: {
      stall: { description: 'Shows the stall', view: { html, ui: { csp: { connectDomains: ['https://api.example'] } } } },
      order: {
        description: 'Orders a basket',
        inputSchema: FORM,
        handler: async (_, request) => (await request.ask('elicitation/create', { message: 'Who is it for?', requestedSchema: FORM })).action,
      },
    },
    resources: { 'shop://prices': 'Pears: 2' },
  });
}

/** In the page: clicks the last control with this name that can be used, or only says whether there is one. */
function control(name, click) {
  const top = document.querySelector('dialog[open]') ?? document;
  const found = [...top.querySelectorAll('button, label, [role=menuitem], [role=option], [role=tab]')].findLast(
    (element) =>
      (element.ariaLabel ?? element.textContent).trim().startsWith(name) &&
      element.checkVisibility({ visibilityProperty: true }) &&
      !element.closest('[inert], [aria-disabled=true], :disabled'),
  );
  if (click) found?.click();
  return !!found;
}

function isAtEnd() {
  const { scrollHeight, scrollTop, clientHeight } = document.querySelector('.transcript');
  return scrollHeight - scrollTop - clientHeight < 10;
}

/**
 * Calls `visit(name, page, app)` on each screen. With VITRINE_SCREENSHOTS set, it saves a picture of each in that folder.
 * `zoomed` is 200%, and `locale` stands in for the language's own.
 */
export async function tour(t, { name, language = 'en', locale = LOCALES[language], theme, size, zoomed }, visit) {
  const say = await wordsOf(language);
  const model = await scriptedModel(t);
  const servers = { demo: demoServer, shop: await shop(t), broken: { command: 'no-such-program' } };
  const app = await launch(t, { servers, theme, composer: say('composer.label'), env: { ...inspectable, LANG: locale } });
  const page = await shellPage(t);
  await app.resize(...size);
  if (zoomed) {
    await app.press(...Array(5).fill('ctrl+equal'));
    await until('the zoom to be 200%', async () => (await page(() => innerWidth)) === size[0] / 2);
  }

  const click = (label) => until(`${label} to be clicked`, () => page(control, label, true));
  const offers = (label) => until(`the control ${label}`, () => page(control, label, false));
  const has = (selector, wanted = true) =>
    until(`${selector} to be ${wanted ? 'there' : 'gone'}`, async () => wanted === (await page((it) => !!document.querySelector(it), selector)));
  const shows = (text) => until(`the text ${text}`, () => page((it) => document.body.innerText.includes(it), text));

  let count = 0;
  async function stop(screen) {
    await page(async () => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
    const folder = process.env.VITRINE_SCREENSHOTS;
    if (folder) {
      await page(async () => new Promise((resolve) => setTimeout(resolve, 300)));
      app.screenshot(await app.windowRect()).save(join(folder, `${name}-${String(++count).padStart(2, '0')}-${screen}.png`));
    }
    await visit(screen, page, app);
  }

  async function dialog(screen, selector = 'dialog[open]') {
    await has(selector);
    await stop(screen);
    await app.press('Escape');
    await has(selector, false);
  }

  async function type(text) {
    await app.press('ctrl+l');
    await has('#composer:focus');
    await app.press('ctrl+a', 'BackSpace');
    await app.type(text);
    await until('the text to be typed', () => page((it) => document.getElementById('composer').value === it, text));
  }

  async function turn(text, ...replies) {
    model.script(...replies);
    await type(text);
    await click(say('composer.send'));
  }

  await offers('Review orders');
  await offers('stall');
  await stop('welcome');
  await click(say('providers.add'));
  await click(say('preset.custom'));
  await click(say('common.continue'));
  await shows(say('form.missing'));
  await dialog('provider');
  app.writeSettings({ model });
  await click(say('held.accept'));
  await click(say('composer.model', { model: `scripted/${model.name}` }));
  await offers(model.name);
  await dialog('model');
  await click(say('switches.title'));
  await click('shop');
  await click('order');
  await has('[role=switch][aria-checked=false]');
  await stop('switches');
  await click('order');
  await click(say('common.close'));
  await app.press('ctrl+k');
  await dialog('apps');

  await type('/');
  await has('[role=listbox]');
  await stop('suggestions');
  await click('order');
  await dialog('tool-form');

  await turn('When are pears ripe?', [thought('The user asks about **pears**.'), ANSWER]);
  await has('article math');
  await offers(say('reply.regenerate'));
  await click(say('reply.reasoning'));
  await stop('reply');
  await app.press('ctrl+f');
  await has('input:focus');
  await app.type('pear');
  await offers(say('find.next'));
  await stop('find');
  await click(say('find.close'));
  await click(say('chat.ownActions'));
  await has('[role=menu]');
  await stop('menu');
  await click(say('chat.rename'));
  await dialog('rename');

  const pause = hold();
  await turn('And apples?', httpError(400, 'The prompt is too long'), 'They talked about pears.', ['Apples keep', pause, cut]);
  await shows('Apples keep');
  await stop('streaming');
  pause.release();
  await offers(say('reply.retry'));
  await stop('cut-short');
  model.script(httpError(401, 'Incorrect API key'));
  await click(say('reply.retry'));
  await offers(say('providers.editTitle'));
  await stop('bad-key');
  await type('');
  await app.press('Up');
  await offers(say('message.resend'));
  await stop('edit');
  await click(say('common.cancel'));

  await turn('Order a basket', call('order', { name: 'Ada' }), 'Ordered.');
  await offers(say('question.allow.once'));
  await stop('confirmation');
  await click(say('question.allow.always'));
  await click(say('question.allow.form'));
  await shows(say('form.missing'));
  await until('the transcript to stay at its end as one card replaces another', () => page(isAtEnd));
  await stop('question-form');
  await click(say('question.deny'));
  await shows('Ordered.');
  await click('order');
  await shows(say('call.arguments'));
  await stop('call');

  await app.press('ctrl+n');
  await turn('Show the stall', call('stall'), 'Here it is.');
  await shows('https://api.example');
  await offers(say('question.allow.once'));
  await stop('view-consent');
  await click(say('question.allow.once'));
  await has('[data-surface][aria-busy=false]');
  await offers(say('reply.regenerate'));
  await stop('view');
  await click(say('view.details'));
  await dialog('view-details', '.popup');
  await click(say('view.actions'));
  await click(say('view.block'));
  await dialog('confirm');
  for (const position of ['pinned', 'pip', 'fullscreen']) {
    if (!(await page(control, say(`view.to.${position}`), false))) await click(say('view.actions'));
    await click(say(`view.to.${position}`));
    await until(`the view to be ${position}`, () => page((it) => document.body.textContent.includes(it), say(`view.at.${position}`, { title: 'stall' })));
    await stop(position);
    await click(say('view.to.inline'));
    await has('article [data-surface]');
  }

  await click(say('inspector.title'));
  for (const tab of ['checks', 'console', 'csp', 'data', 'try', 'traffic']) {
    await click(say(`inspector.tab.${tab}`));
    await stop(`inspector-${tab}`);
  }
  await click(say('inspector.close'));

  await app.press('ctrl+shift+p');
  await dialog('palette');
  await app.press('ctrl+shift+f');
  await has('dialog input:focus');
  await app.type('ripen');
  await has('dialog mark');
  await dialog('search');
  await app.press('ctrl+backslash');
  await stop('sidebar-toggled');
  await app.press('ctrl+backslash', 'ctrl+comma');

  await click(say('servers.details', { name: 'shop' }));
  await stop('settings-servers');
  await click(say('servers.add'));
  await click(say('servers.add.variable'));
  await stop('add-server');
  await click(say('servers.pasteInstead'));
  await shows(say('import.blockHint'));
  await dialog('import');
  const sections = { models: 'providers.title', chats: 'backup.title', permissions: 'grants.revoke', audit: 'audit.verdict', appearance: 'shortcut.title', about: 'about.dataFolder' };
  for (const [section, sign] of Object.entries(sections)) {
    await click(say(`settings.${section}`));
    await shows(say(sign));
    await stop(`settings-${section}`);
  }

  app.writeSettings({ servers: { ...servers, broken: { command: 'another-program' } } });
  await offers(say('held.accept'));
  await click(say('settings.back'));
  await click(say('chat.ownActions'));
  await click(say('common.delete'));
  await offers(say('chat.undo'));
  await stop('notices');
  await app.kill();
}
