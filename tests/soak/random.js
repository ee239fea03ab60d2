import { hash } from 'node:crypto';

/** The same `seed` gives the same draws. */
export function seeded(seed) {
  let count = 0;
  const fraction = () => hash('sha256', `${seed}/${count++}`, 'buffer').readUInt32BE() / 2 ** 32;
  const below = (limit) => Math.floor(fraction() * limit);
  return { below, chance: (share) => fraction() < share, pick: (list) => list[below(list.length)] };
}
