/** Choices that concern only this window, kept across restarts. */

class Preference<Value> {
  readonly #key: string;
  #value: Value;

  constructor(key: string, fallback: Value) {
    const stored = localStorage.getItem(key);
    this.#key = key;
    this.#value = $state.raw(stored === null ? fallback : JSON.parse(stored));
  }

  get value(): Value {
    return this.#value;
  }

  set value(value: Value) {
    this.#value = value;
    localStorage.setItem(this.#key, JSON.stringify(value));
  }
}

export const preferences = {
  theme: new Preference<'system' | 'light' | 'dark'>('theme', 'system'),
  zoom: new Preference('zoom', 1),
  sidebar: new Preference('sidebar', true),
  /** Whether the window was left on the first screen, or else in which chat. */
  lastChat: new Preference<number | 'none' | null>('lastChat', null),
  /** The share of the window that a pinned view takes. */
  pinnedShare: new Preference('pinnedShare', 0.5),
  dismissedSandboxProblem: new Preference<string | null>('dismissedSandboxProblem', null),
};

const ZOOM_STEPS = [0.67, 0.8, 0.9, 1, 1.1, 1.25, 1.5, 1.75, 2];

export function stepZoom(direction: 1 | -1): void {
  preferences.zoom.value = ZOOM_STEPS[ZOOM_STEPS.indexOf(preferences.zoom.value) + direction] ?? preferences.zoom.value;
}
