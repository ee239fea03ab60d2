import { notify } from './host';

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
    this.#size = size;
    if (!this.#items.has(key)) this.#keys?.push(key);
    this.#items.set(key, value);
    this.#batch().changes.set(key, value);
  }

  removeItem(anyKey: unknown): void {
    const key = String(anyKey);
    this.#size -= this.#sizeOf(key);
    if (!this.#items.delete(key)) return;
    this.#keys = null;
    this.#batch().changes.set(key, null);
  }

  clear(): void {
    this.#items.clear();
    this.#size = 0;
    this.#keys = null;
    Object.assign(this.#batch(), { clear: true, changes: new Map() });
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

export function persistLocalStorage(saved: Record<string, string>, limit: number): void {
  const items = new HostStorage(saved, limit);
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
