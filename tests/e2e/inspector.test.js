import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { call, fixtureServer, launch, scriptedModel, until, viewPage } from '../support/index.js';

const [KEY, PASSWORD] = ['plain-words-of-the-settings', 'correct horse battery'];
const CHANGED = 'ui/notifications/host-context-changed';

test('the inspector', async (t) => {
  const ui = { csp: { connectDomains: ['https://api.example', 'https://refused.example', 'nonsense'] } };
  const handler = ({ item }) => ({ content: [{ type: 'text', text: `One <b>${item}</b>` }], structuredContent: { shelf: 7, echo: KEY } });
  const shop = await fixtureServer(t, { tools: { show: { view: { html: viewPage({ body: '<p>Stall</p>' }), ui }, handler } } });
  const bank = await fixtureServer(t, { tools: { pay: {} }, transport: 'http' });
  const pieces = JSON.stringify({ sum: 1, password: PASSWORD }).split(/(?<=pass| )/);
  const model = await scriptedModel(t, [call('show', { item: 'pear' }), 'Here it is.', call('pay', pieces), 'Paid.']);
  const rules = [
    'action = "origin"\norigin = "https://refused.example"\ndecision = "deny"',
    'action = "call"\ncaller = "user"\ndecision = "ask"',
  ];
  const policy = { toml: ['fallback = "allow"', ...rules].join('\n[[rule]]\n') };
  const app = await launch(t, { servers: { shop: { ...shop.entry, env: { ...shop.entry.env, SHOP_KEY: KEY } }, bank }, model, policy });
  const panel = app.within('region', 'Inspector');
  const look = async (name) => process.env.VITRINE_SCREENSHOTS && (await app.screenshot()).save(join(process.env.VITRINE_SCREENSHOTS, `inspector-${name}.png`));
  async function choose(label, option) {
    await panel.click('combobox', new RegExp(`^${label}`));
    await app.native.click('*', option);
  }

  await app.resize(1300, 850);
  await app.send('Show me a pear');
  let view = await shop.nextView();
  await app.waitForText('Here it is.');
  const isConsoleUntouched = () => view.evaluate(() => String(console.log).includes('[native code]'));

  await t.test('records nothing, and leaves views alone, while it is shut', async () => {
    assert.ok(await isConsoleUntouched());
    await app.click('button', 'View actions');
    await app.click('menuitem', 'Inspect');
    await panel.waitForText('dropped-csp-entry');
    await panel.click('button', 'Traffic');
    await view.request('ping');
    await panel.fill('*', 'Filter traffic', 'ping');
    await panel.waitFor('button', 'ping (answer) to a view of shop');
    await panel.fill('*', 'Filter traffic', model.name);
    await panel.waitForText('Nothing matches.');
    await app.press('ctrl+a', 'BackSpace');
  });

  await t.test('shows model, server and view traffic in one timeline', async () => {
    await app.send('Pay');
    await app.waitForText('Paid.');
    await panel.fill('*', 'Filter traffic', 'bank');
    await panel.waitFor('button', 'tools/call (answer) from the server bank');
    await panel.fill('*', 'Filter traffic', model.name);
    await panel.waitFor('button', /^request to the model/);
    await panel.waitFor('button', /^reply \(answer\) from the model/);
    await view.request('ui/update-model-context', { content: [{ type: 'text', text: 'The user looks at pears' }] });
    await panel.fill('*', 'Filter traffic', 'model-context');
    await panel.waitFor('button', 'ui/update-model-context from a view of shop');
    await panel.gone('button', /the model/);
    await panel.click('checkbox', 'View');
    await panel.gone('button', /a view of shop/);
    await panel.click('checkbox', 'View');
  });

  await t.test('sends an edited call again through the gate, with its hidden value as it was', async () => {
    await panel.fill('*', 'Filter traffic', 'tools/call');
    await panel.click('button', 'tools/call to the server bank');
    await panel.waitForText('"password": "[redacted]"');
    await panel.click('button', 'Edit and send again');
    await panel.fill('textbox', 'Arguments of pay', '{"sum": 2, "password": "[redacted]"}');
    await look('traffic');
    await panel.click('button', 'Send again');
    await app.waitFor('button', /^Allow once/);
    assert.equal(bank.calls('pay').length, 1);
    await app.answer('Allow once');
    assert.deepEqual((await bank.waitForCall('pay', 1)).arguments, { sum: 2, password: PASSWORD });
  });

  await t.test('exports the timeline without secrets', async () => {
    await view.request('tools/call', { name: 'show', arguments: { item: 'fig' } });
    await panel.fill('*', 'Filter traffic', 'tools/call shelf');
    await panel.waitFor('button', 'tools/call (answer) to a view of shop');
    await panel.click('*', 'Filter traffic');
    await app.press('ctrl+a', 'BackSpace');
    await panel.click('button', 'Export what is shown');
    await until('the save dialog', async () => (await app.native.focused())?.role === 'textbox');
    const file = join(app.home, 'traffic.json');
    await app.press('ctrl+a');
    await app.type(file);
    await app.press('Return');
    const text = await until('the export', () => existsSync(file) && readFileSync(file, 'utf8').endsWith('\n') && readFileSync(file, 'utf8'));
    const { traffic } = JSON.parse(text);
    const answer = traffic.findLast(({ channel, method }) => channel === 'server' && method === 'tools/call');
    assert.deepEqual(answer.message.result.structuredContent, { shelf: 7, echo: '[redacted]' });
    assert.equal(typeof answer.durationMs, 'number');
    assert.ok(traffic.some(({ channel, message }) => channel === 'model' && message.messages));
    for (const secret of [KEY, 'horse', 'battery']) assert.ok(!text.includes(secret), secret);
  });

  await t.test('shows a view’s console, checks, CSP and data', async () => {
    await view.request('ui/set-view-state', { state: { page: 2 } });
    await view.evaluate(() => {
      console.warn('<i>Low</i> stock', { left: 3 });
      new Image().src = 'https://images.example/pear.png';
      setTimeout(() => window.missing());
    });
    await panel.click('button', 'Console');
    for (const line of ['<i>Low</i> stock {"left":3}', 'https://images.example/pear.png', 'missing is not a function']) await panel.waitForText(line);
    await look('console');
    await panel.click('button', 'Checks');
    for (const code of ['blocked-origin', 'script-error', 'dropped-csp-entry', 'likely-credential']) await panel.waitForText(code);
    await look('checks');
    await panel.click('button', 'CSP');
    await panel.waitForText('"resourceDomains": ["https://images.example"]');
    await panel.waitForText(/api\.example\s+Granted[^]*refused\.example\s+Refused[^]*nonsense\s+Dropped/);
    await panel.waitForText(/connect-src 'self' https:\/\/api\.example[ ;]/);
    await look('csp');
    await panel.click('button', 'Data');
    await panel.waitForText(/model gets\s+One <b>pear<\/b>\s+What the view gets[^]*"shelf": 7[^]*"page": 2[^]*The user looks at pears/);
    await look('data');
  });

  await t.test('runs the view as a lesser host would, until it is shut', async () => {
    const told = (holds) => view.waitForMessage(CHANGED, ({ params }) => holds(params));
    await panel.click('button', 'Try');
    await choose('Theme', 'Dark');
    await told(({ theme }) => theme === 'dark');
    await panel.fill('textbox', 'Locale', 'de_DE');
    await app.press('Return');
    await told(({ locale }) => locale === 'de-DE');
    await choose('Inline width', 'At most 320 px');
    await told(({ containerDimensions }) => containerDimensions?.width === 320);
    await look('try');
    await panel.click('checkbox', 'Text-only preview');
    await app.within('region', 'Text-only preview').waitForText('One <b>pear</b>');
    await panel.click('checkbox', 'Text-only preview');
    await choose('Display mode', 'Picture in picture');
    await told(({ displayMode }) => displayMode === 'pip');

    await panel.click('checkbox', 'serverTools');
    view = await shop.nextView();
    assert.equal(view.host.hostCapabilities.serverTools, undefined);
    assert.equal((await view.exchange('tools/call', { name: 'show' })).error.code, -32601);
    await panel.click('button', 'Traffic');
    await panel.click('checkbox', 'Errors only');
    await panel.waitFor('button', 'tools/call (error) to a view of shop');
    await look('dark');

    await panel.click('button', 'Close the inspector');
    view = await shop.nextView();
    assert.ok(view.host.hostCapabilities.serverTools);
    assert.equal(view.host.hostContext.theme, 'light');
    assert.ok(await isConsoleUntouched());
  });

  await t.test('opens the engine’s devtools', async () => {
    await app.press('ctrl+shift+i');
    await panel.click('button', 'Checks');
    await panel.click('button', 'Open devtools');
    await app.native.waitFor('*', /^Web Inspector/);
    await look('devtools');
  });
});
