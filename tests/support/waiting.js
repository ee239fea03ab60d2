import { setTimeout as sleep } from 'node:timers/promises';

const TIMEOUT = Number(process.env.VITRINE_TEST_TIMEOUT ?? 60_000);
const LONGEST_PAUSE = 250;

/** A probe throws this to say "not yet", with a reason for the message if the wait fails. */
export class NotYet extends Error {}

/** Undefined in place of a `NotYet`. */
export const unlessGone = (promise) =>
  promise.catch((error) => (error instanceof NotYet ? undefined : Promise.reject(error)));

/** Gives what `promise` gives, or else what `late` does after `ms`. */
export async function raceClock(promise, ms, late) {
  let timer;
  const clock = new Promise((resolve) => (timer = setTimeout(resolve, ms).unref()));
  try {
    return await Promise.race([promise, clock.then(late)]);
  } finally {
    clearTimeout(timer);
  }
}

export function inTime(what, promise, timeout = TIMEOUT) {
  // Made now, so that its stack leads to the test.
  const error = new Error(`Waited ${timeout} ms for ${what}`);
  return raceClock(promise, timeout, () => Promise.reject(error));
}

export async function until(what, probe, { timeout = TIMEOUT, interval } = {}) {
  let waiting = true;
  let reason;
  async function poll() {
    for (let pause = 10; waiting; pause = Math.min(pause * 1.4, LONGEST_PAUSE)) {
      try {
        const value = await probe();
        if (value) return value;
        reason = undefined;
      } catch (error) {
        if (!(error instanceof NotYet)) throw error;
        reason = error.message;
      }
      await sleep(interval ?? pause);
    }
  }
  try {
    return await inTime(what, poll(), timeout);
  } catch (error) {
    if (reason) error.message += ` (last: ${reason})`;
    throw error;
  } finally {
    waiting = false;
  }
}

export function deferred() {
  const parts = {};
  parts.promise = new Promise((resolve, reject) => Object.assign(parts, { resolve, reject }));
  return parts;
}

class Hold {
  #reached = deferred();
  #released = deferred();

  wait() {
    this.#reached.resolve();
    return this.#released.promise;
  }

  reached() {
    return inTime('a hold to be reached', this.#reached.promise);
  }

  release() {
    this.#released.resolve();
  }
}

export const hold = () => new Hold();
export const isHold = (value) => value instanceof Hold;

const cleanups = new WeakMap();

/** Runs `cleanup` when the test ends, before those of the things that were made earlier. */
export function atEnd(t, cleanup) {
  if (!cleanups.has(t)) {
    const pending = [];
    cleanups.set(t, pending);
    t.after(async () => {
      const errors = [];
      while (pending.length) await (async () => pending.pop()())().catch((error) => errors.push(error));
      if (errors.length) throw errors[0];
    });
  }
  cleanups.get(t).push(cleanup);
}
