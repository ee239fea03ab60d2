import { notify, wrapper } from './host';

interface Change {
  clear: boolean;
  /** `null` removes the key. */
  changes: Record<string, string | null>;
}

/** Marks a frame's name as holding the items of the page that it showed before. */
const HANDOVER = 'vitrine-storage:';

/** A view's webview keeps nothing, so its `localStorage` lives here and the host stores each change. */
class HostStorage {
  #items: Map<string, string>;
  #limit: number;
  #size = 0;
  /** Kept between changes, so that a loop over `key(index)` is linear. */
  #keys: string[] | null = null;
  #unsent: { clear: boolean; changes: Map<string, string | null> } | null = null;

  constructor(saved: Record<string, string>, limit: number) {
    this.#items = new Map(Object.entries(saved));
    this.#limit = limit;
    for (const key of this.#items.keys()) this.#size += this.#sizeOf(key);
  }

  keys(): string[] {
    return (this.#keys ??= [...this.#items.keys()]);
  }

  key(index: unknown): string | null {
    return this.keys()[Number(index) >>> 0] ?? null;
  }

  getItem(key: unknown): string | null {
    return this.#items.get(String(key)) ?? null;
  }

  setItem(anyKey: unknown, anyValue: unknown): void {
    const [key, value] = [String(anyKey), String(anyValue)];
    if (this.#items.get(key) === value) return;
    const size = this.#size - this.#sizeOf(key) + byteLength(key) + byteLength(value);
    if (size > this.#limit && size > this.#size) {
      throw new DOMException(`localStorage holds at most ${this.#limit} bytes.`, 'QuotaExceededError');
    }
    this.#put(key, value);
    this.#batch().changes.set(key, value);
  }

  removeItem(anyKey: unknown): void {
    const key = String(anyKey);
    if (!this.#items.has(key)) return;
    this.#put(key, null);
    this.#batch().changes.set(key, null);
  }

  clear(): void {
    this.#empty();
    Object.assign(this.#batch(), { clear: true, changes: new Map() });
  }

  /** Takes over what another view of the same resource has changed, and gives the events for it. */
  follow({ clear, changes }: Change): StorageEventInit[] {
    if (clear) this.#empty();
    const events = Object.entries(changes).map(([key, newValue]) => ({ key, newValue, oldValue: this.getItem(key) }));
    for (const { key, newValue } of events) this.#put(key, newValue);
    return clear ? [{}, ...events] : events;
  }

  toJSON(): Record<string, string> {
    return Object.fromEntries(this.#items);
  }

  #put(key: string, value: string | null): void {
    this.#size -= this.#sizeOf(key);
    if (value === null) {
      this.#items.delete(key);
      this.#keys = null;
    } else {
      if (!this.#items.has(key)) this.#keys?.push(key);
      this.#items.set(key, value);
    }
    this.#size += this.#sizeOf(key);
  }

  #empty(): void {
    this.#items.clear();
    this.#size = 0;
    this.#keys = null;
  }

  #sizeOf(key: string): number {
    const value = this.#items.get(key);
    return value === undefined ? 0 : byteLength(key) + byteLength(value);
  }

  /** A microtask, because the engine throttles a view's timers. */
  #batch() {
    if (this.#unsent) return this.#unsent;
    const batch = (this.#unsent = { clear: false, changes: new Map<string, string | null>() });
    queueMicrotask(() => {
      this.#unsent = null;
      // Half a surrogate pair is no JSON that the host can read, and would lose the whole batch.
      const changes = [...batch.changes].map(([key, value]) => [wellFormed(key), value && wellFormed(value)]);
      notify('vitrine/storage', { clear: batch.clear, changes: Object.fromEntries(changes) });
    });
    return batch;
  }
}

const encoder = new TextEncoder();
const byteLength = (text: string) => encoder.encode(text).length;
const wellFormed = (text: string) => text.replace(/\p{Surrogate}/gu, '\uFFFD');

/** A page that reloads itself is served with the items that it first had, so it passes on the present ones. */
function acrossReloads(saved: Record<string, string>, limit: number): HostStorage {
  const passedOn = window.name.startsWith(HANDOVER) && window.name.slice(HANDOVER.length);
  if (passedOn) window.name = '';
  const items = new HostStorage(passedOn ? (JSON.parse(passedOn) as Record<string, string>) : saved, limit);
  // Added that late, it runs after the page's own listeners, which may still save something.
  const passOn = () => (window.name = HANDOVER + JSON.stringify(items));
  addEventListener('pagehide', () => addEventListener('unload', passOn));
  return items;
}

function followOtherViews(items: HostStorage): void {
  addEventListener(
    'message',
    (event: MessageEvent<{ method?: string; params: Change } | null>) => {
      if (event.source !== wrapper || event.data?.method !== 'vitrine/storage') return;
      event.stopImmediatePropagation();
      for (const fields of items.follow(event.data.params)) {
        const change = new StorageEvent('storage', { ...fields, url: location.href });
        // The constructor takes only the engine's own storage.
        dispatchEvent(Object.defineProperty(change, 'storageArea', { value: localStorage }));
      }
    },
    true,
  );
}

export function persistLocalStorage(saved: Record<string, string>, limit: number): void {
  const items = acrossReloads(saved, limit);
  followOtherViews(items);
  const isItem = (name: string | symbol) =>
    typeof name === 'string' && !(name in Storage.prototype) && items.getItem(name) !== null;

  const storage = new Proxy(Object.create(Storage.prototype) as Storage, {
    get(target, name, receiver) {
      if (name === 'length') return items.keys().length;
      return isItem(name) ? items.getItem(name) : Reflect.get(target, name, receiver);
    },
    set(target, name, value) {
      if (typeof name === 'symbol') return Reflect.set(target, name, value);
      items.setItem(name, value);
      return true;
    },
    defineProperty: (_, name, { value }) => Reflect.set(storage, name, value),
    deleteProperty(target, name) {
      if (isItem(name)) items.removeItem(name);
      return Reflect.deleteProperty(target, name);
    },
    has: (target, name) => isItem(name) || name in target,
    ownKeys: () => items.keys(),
    getOwnPropertyDescriptor: (_, name) =>
      isItem(name) ? { value: items.getItem(name), writable: true, enumerable: true, configurable: true } : undefined,
  }) as Storage;

  // On the prototype, which sessionStorage shares, so that `Storage.prototype.setItem.call` works too.
  for (const name of ['key', 'getItem', 'setItem', 'removeItem', 'clear'] as const) {
    const native = Storage.prototype[name];
    Storage.prototype[name] = function (this: Storage, ...parameters: unknown[]) {
      return this === storage ? Reflect.apply(items[name], items, parameters) : Reflect.apply(native, this, parameters);
    };
  }
  Object.defineProperty(window, 'localStorage', { get: () => storage, enumerable: true, configurable: true });
}
