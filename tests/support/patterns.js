export const isNamed = (name, pattern) =>
  pattern === undefined || (typeof pattern === 'string' ? name === pattern : name.search(pattern) >= 0);

export const contains = (text, pattern) =>
  typeof pattern === 'string' ? text.includes(pattern) : text.search(pattern) >= 0;

export const show = (pattern) => (typeof pattern === 'string' ? JSON.stringify(pattern) : String(pattern ?? ''));

export const startingWith = (text) => new RegExp(`^${text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}`);
