// axe-core, in the real window's page.
import axeCore from 'axe-core';
import assert from 'node:assert/strict';
import { until } from '../support/index.js';
import { isolatedTest } from './connecting/isolated.js';
import { tour } from './everyone/tour.js';

async function violations(coloursOnly) {
  const tags = ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa', 'best-practice'];
  const found = await globalThis.axe.run({ runOnly: coloursOnly ? ['color-contrast', 'link-in-text-block'] : tags, resultTypes: ['violations'], preload: false });
  const moving = document.getAnimations().map(({ effect }) => `motion: ${effect.target.className}`);
  const lines = found.violations.flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html.slice(0, 160)} ${failureSummary}`));
  return [...lines, ...moving];
}

async function plantedFault() {
  const faulty = document.querySelector('main').appendChild(document.createElement('div'));
  faulty.innerHTML = '<button></button><p style="color: #bbb">Faint words</p>';
  const { violations } = await globalThis.axe.run(faulty);
  faulty.remove();
  return violations.map(({ id }) => id);
}

isolatedTest('axe-core finds no violation on any screen, in either theme', async (t) => {
  const found = new Map();
  const themes = ['light', 'dark'];
  await tour(t, { name: 'wide', size: [1200, 800] }, async (screen, page, app) => {
    if (screen === 'welcome') {
      await page(axeCore.source);
      const planted = await page(plantedFault);
      assert.ok(planted.includes('button-name') && planted.includes('color-contrast'), `axe-core finds planted faults: ${planted}`);
    }
    // A theme changes only colours, so the other rules run in one theme for each screen.
    for (const theme of themes) {
      app.setTheme(theme);
      await until(`the ${theme} theme`, async () => (await page(() => document.documentElement.style.colorScheme)) === theme);
      for (const line of await page(violations, theme === themes[1])) found.set(line, `${screen}, ${theme}`);
    }
    // The next screen begins in the theme that this one ended in.
    themes.reverse();
  }).finally(() => found.forEach((where, line) => console.log(`${where}: ${line}`)));
  assert.equal(found.size, 0);
});
