/** TeX as MathML, built as elements. */

import temml from 'temml';
import 'temml/dist/Temml-Local.css';

/** A macro can grow without end in a few steps. */
const DEFINITION = /\\([egx]?def|(future)?let|(new|renew|provide)command)(?![a-z])/i;
/** In em, and in points. */
const MAX_SIZE: [number, number] = [20, 200];

/** `null` for TeX that is wrong or not allowed. */
export function mathsOf(tex: string, displayMode: boolean): Element | null {
  if (DEFINITION.test(tex)) return null;
  const holder = document.createElement('span');
  try {
    // Without trust there are no links, pictures, classes or styles.
    temml.render(tex, holder, { displayMode, throwOnError: true, trust: false, maxSize: MAX_SIZE });
  } catch {
    return null;
  }
  // `\label` and `\ref` could otherwise take the id of one of the shell's controls, or lead to it.
  for (const element of holder.querySelectorAll('[id], [href]')) ['id', 'href'].forEach((name) => element.removeAttribute(name));
  return holder;
}
