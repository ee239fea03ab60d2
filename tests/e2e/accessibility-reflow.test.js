// With VITRINE_SCREENSHOTS set, this also pictures the screens in the other language, theme and direction.
import assert from 'node:assert/strict';
import { isolatedTest } from './connecting/isolated.js';
import { tour } from './everyone/tour.js';

/** In the page: what could be reached only by scrolling sideways, or not at all. Code and tables may scroll. */
function outOfReach() {
  const shown = [...document.querySelectorAll('body *')].filter((element) => element.checkVisibility({ visibilityProperty: true }));
  const name = (element) => `${element.localName} ${element.ariaLabel ?? element.textContent.slice(0, 40)}`;
  const mayScroll = (element) => element.closest('pre') || element.querySelector(':scope > table');
  const scrolls = (element) => /auto|scroll/.test(getComputedStyle(element).overflowX) && element.scrollWidth > element.clientWidth + 1;
  const sticksOut = (element) => {
    const { left, right } = element.getBoundingClientRect();
    return left < -1 || right > innerWidth + 1;
  };
  const controls = shown.filter((element) => element.matches('button, input, select, textarea, p, h1, h2'));
  return [...shown.filter(scrolls), ...controls.filter(sticksOut)].filter((element) => !mayScroll(element)).map(name);
}

const ZOOMED = { name: 'zoomed', size: [640, 960], zoomed: true };
const PICTURED = [
  { name: 'chinese-dark', language: 'zh-Hans', theme: 'dark', size: [1200, 800] },
  { name: 'chinese-narrow', language: 'zh-Hans', size: [420, 720] },
  { name: 'mirrored-dark', locale: 'ar_EG.UTF-8', theme: 'dark', size: [1200, 800] },
];

isolatedTest('at 200% zoom every screen fits 320 CSS pixels', async (t) => {
  for (const setting of [ZOOMED, ...(process.env.VITRINE_SCREENSHOTS ? PICTURED : [])]) {
    await t.test(setting.name, async (t) => {
      const found = [];
      await tour(t, setting, async (screen, page) => {
        if (screen === 'welcome') {
          await page(() => void (document.querySelector('h1').style.minWidth = '200vw'));
          assert.notDeepEqual(await page(outOfReach), [], 'a planted fault is found');
          await page(() => void (document.querySelector('h1').style.minWidth = ''));
        }
        found.push(...(await page(outOfReach)).map((line) => `${screen}: ${line}`));
      });
      assert.deepEqual(found, []);
    });
  }
});
