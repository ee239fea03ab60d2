/** Wraps `save`, which must not reject, so that one call runs at a time. Of the values that come meanwhile, the last is saved next. */
export function inTurn<Value>(save: (value: Value) => Promise<unknown>): (value: Value) => void {
  let waiting: [Value] | null = null;
  let busy = false;

  async function run() {
    busy = true;
    while (waiting) {
      const [value] = waiting;
      waiting = null;
      await save(value);
    }
    busy = false;
  }

  return (value) => {
    waiting = [value];
    if (!busy) void run();
  };
}
