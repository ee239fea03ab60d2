import { test } from 'node:test';
import { launch, until } from '../support/index.js';

const RING = [0x2a, 0x6f, 0xce];
const MAX_STOPS = 40;

test('from the first launch to an approved order, by keyboard alone', async (t) => {
  const app = await launch(t, { settings: null });
  // While a view has the keyboard, the shell's focus rests on its slot.
  const focused = async () => {
    const inShell = await app.focused();
    return !inShell || inShell.name.startsWith('Content of ') ? app.views.focused() : inShell;
  };

  async function reach(name, key) {
    const passed = [];
    for (let stop = await focused(); stop?.name !== name; ) {
      if (passed.push(stop?.name) > MAX_STOPS) throw new Error(`${key} never reaches ${name}: ${passed.join(', ')}`);
      const before = stop?.key;
      await app.press(key);
      stop = await until(`${key} to move on from ${stop?.name}`, async () => {
        const now = await focused();
        return now?.key !== before && now;
      });
    }
    await until(`a ring around ${name}`, async () => {
      const { x, y, width, height } = await (await focused()).rect();
      const ring = app.screenshot({ x: x - 6, y: y - 6, width: width + 12, height: height + 12 }).boundsOf(RING, 8);
      return ring?.width >= width && ring.height >= height;
    });
  }

  async function allow(tool) {
    await app.within('alertdialog').waitForText(tool);
    await app.waitForText('(press Ctrl+J to answer)');
    await app.press('ctrl+j');
    await app.waitFor('alertdialog', undefined, { focused: true });
    await reach('Allow once', 'Tab');
    await app.waitFor('button', 'Allow once', { enabled: true });
    await app.press('Return');
  }

  await app.waitFor('button', 'Review orders');
  await app.waitFor('textbox', 'Message', { focused: true });
  await reach('Review orders', 'shift+Tab');
  await app.press('Return');

  await app.views.waitFor('button', 'Approve ORD-1041');
  await app.waitFor('group', 'Content of Review orders', { busy: false });
  await app.waitFor('textbox', 'Message', { focused: true });
  await reach('Approve ORD-1041', 'shift+Tab');
  await app.press('space');

  await allow('orders.prepare');
  await allow(/orders\.commit[^]*2,560\.00/);
  await app.views.waitFor('button', 'Decided 2');
});
