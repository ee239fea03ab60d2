import * as fc from 'fast-check';

/** Checks a property on the same cases every time. */
export function always(...arbitrariesAndCheck) {
  return fc.assert(fc.property(...arbitrariesAndCheck), { seed: 7, numRuns: 300 });
}
