// jsdom has no layout, and so none of what watches it.

class IdleObserver {
  observe() {}
  unobserve() {}
  disconnect() {}
}

globalThis.ResizeObserver = IdleObserver;
globalThis.IntersectionObserver = IdleObserver;
globalThis.matchMedia = () => Object.assign(new EventTarget(), { matches: false });
