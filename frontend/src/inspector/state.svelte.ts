/** The little of the inspector that the rest of the shell reads. The panel itself loads on demand. */

import type { Capability, Theme } from '../host/bindings';

export type Tab = 'traffic' | 'checks' | 'console' | 'csp' | 'data' | 'try';

class Trial {
  /** These two hold for the whole window. */
  theme = $state<Theme | null>(null);
  locale = $state<string | null>(null);
  /** These, for the inspected view. */
  width = $state<number | null>(null);
  textOnly = $state(false);
  withheld = $state<Record<number, Capability[]>>({});
}

class Inspector {
  open = $state(false);
  tab = $state<Tab>('traffic');
  /** The view that the user picked. With none, the chat's latest is inspected. */
  picked = $state<number | null>(null);
  /** The view that the panel shows. */
  shown = $state<number | null>(null);
  trial = $state.raw(new Trial());

  inspect(view: number): void {
    [this.open, this.picked, this.tab] = [true, view, 'checks'];
  }

  toggle(): void {
    [this.open, this.picked, this.shown, this.trial] = [!this.open, null, null, new Trial()];
  }
}

export const inspector = new Inspector();
