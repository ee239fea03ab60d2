import type { Traffic } from '../host/bindings';
import { host } from '../host/door';
import { attempt } from '../state/screen.svelte';

/** As many as the host keeps. */
const MAX_MESSAGES = 5000;

/** A start must not overtake the end of the recording before it. */
let switching: Promise<unknown> = Promise.resolve();

function turn(on: boolean): Promise<unknown> {
  return (switching = switching.catch(() => {}).then(() => host('inspect', { on })));
}

/** The traffic since the panel was opened. */
export class Recording {
  messages = $state.raw<Traffic[]>([]);
  started = $state(false);
  #stopped = false;

  /** Returns the way to stop. */
  start(): () => void {
    attempt(this.#follow());
    return () => {
      this.#stopped = true;
      attempt(turn(false));
    };
  }

  async #follow(): Promise<void> {
    await turn(true);
    this.started = true;
    for (let after = 0; !this.#stopped; ) {
      const more = await host('traffic', { after });
      after = more.at(-1)?.id ?? after;
      this.messages = [...this.messages, ...more].slice(-MAX_MESSAGES);
    }
  }
}
