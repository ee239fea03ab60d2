import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { binary, launch, until } from '../support/index.js';

/** Each app, its page's title, and a button that gives it the keyboard. */
const APPS = [
  ['Analyze sales', 'Sales dashboard', 'Europe'],
  ['Review orders', 'Order review', /^(Pending|Open|Waiting|To )/],
  ['Schedule a meeting', 'Meeting scheduler', /^\d\d:\d\d, free$/],
];

test('axe-core finds no violation in the demo’s apps, in either theme', async (t) => {
  const demo = { command: process.execPath, args: [join(import.meta.dirname, 'everyone/demo-with-axe.js'), binary] };
  const app = await launch(t, { servers: { demo }, policy: 'permissive' });
  const found = [];

  for (const [name, title, control] of APPS) {
    const view = app.view(title);
    await app.press('ctrl+n');
    await app.within('region', 'Apps').click('button', name);
    await view.click('button', control);
    for (const [index, theme] of ['light', 'dark'].entries()) {
      app.setTheme(theme);
      await until(`the view to be ${theme}`, async () => {
        const [[red]] = app.screenshot((await view.surface()).clip).colours();
        return theme === 'dark' ? red < 64 : red > 192;
      });
      await app.press('F9');
      const verdict = new RegExp(`Verdict ${index + 1}: (.*)`);
      const result = JSON.parse((await view.waitForText(verdict)).match(verdict)[1]);
      assert.ok(result.passed > 0);
      found.push(...result.found.map((line) => `${name}, ${theme}: ${line}`));
    }
  }
  assert.deepEqual(found, []);
});
