// Timing by what the screen shows.
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { until } from '../support/index.js';
import { cpuOver } from './usage.js';

export const atRest = (app) => until('the app to rest', async () => (await cpuOver(app, 200)) < 15);

/** The app reopens the chat that it showed last, so it is left on an empty one. */
export async function leave(app) {
  await app.press('ctrl+n');
  await sleep(300);
  await app.quit();
}

/** Learns from one launch how a usable window looks. Gives a function that starts the app and times it until then. */
export async function launchTimer(app) {
  await app.start();
  await sleep(1500);
  const landmark = await (await app.waitFor('button', 'New chat')).rect();
  const looks = () => app.screenshot(landmark).colours();
  const drawn = looks();
  if (drawn.length < 3) throw new Error('The window is blank.');
  await app.quit();
  const isDrawn = () => isDeepStrictEqual(looks(), drawn);
  return async () => {
    await until('the last window to go', () => !isDrawn());
    const began = performance.now();
    app.spawn();
    await until('the window to draw', isDrawn, { interval: 5 });
    return performance.now() - began;
  };
}

/** Times `keys` until `rect` looks as it did once the app had come to rest after a first, unmeasured press. */
export async function timeKeys(app, rect, { keys, undo, tries }) {
  const looks = () => app.screenshot(rect).colours();
  const times = [];
  let drawn;
  while (times.length < tries) {
    await atRest(app);
    const before = looks();
    const began = performance.now();
    const pressed = app.press(keys);
    const isDrawn = () => (drawn ? isDeepStrictEqual(looks(), drawn) : !isDeepStrictEqual(looks(), before));
    await until(`the screen to answer ${keys}`, isDrawn, { interval: 4 });
    if (drawn) times.push(performance.now() - began);
    await pressed;
    drawn ??= (await atRest(app), looks());
    if (drawn.length < 3) throw new Error(`${keys} drew nothing.`);
    await app.press(undo);
  }
  return times;
}
