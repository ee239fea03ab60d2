// What a part of the accessibility tree is and says.
import { show } from '../patterns.js';
import { ariaRole } from '../roles.js';
import { unlessGone } from '../waiting.js';

const EMBEDDED = /\ufffc/g;

export async function roleOf(node) {
  return ariaRole(...(await Promise.all([node.role(), node.attributes()])));
}

export async function textOf(node) {
  const own = await node.ownText();
  if (own && own.search(EMBEDDED) < 0) return own;
  if (own) {
    const texts = await Promise.all((await embeddedIn(node)).map(textOf));
    const filled = own.replace(EMBEDDED, (_, at) => (texts.shift() ?? '') + (own[at + 1] === '\ufffc' ? ' ' : ''));
    return [filled, ...texts].join('\n');
  }
  const children = await node.children();
  // A button's label is its name.
  if (!children.length) return own ?? node.name();
  return (await Promise.all(children.map((child) => unlessGone(textOf(child))))).join('\n');
}

async function embeddedIn(node) {
  const under = async (child) => ((await child.isEmbedded()) ? child : embeddedIn(child));
  return (await Promise.all((await node.children()).map(under))).flat();
}

export async function outline(node, indent = '') {
  const [role, name, own, children] = await Promise.all([roleOf(node), node.name(), node.ownText(), node.children()]);
  const text = own?.replace(EMBEDDED, '').trim().replace(/\s+/g, ' ');
  const line = `${indent}${role}${name && ` ${show(name)}`}${text && text !== name ? `: ${text.slice(0, 200)}` : ''}\n`;
  const below = await Promise.all(children.map((child) => unlessGone(outline(child, `${indent}  `))));
  return line + below.join('');
}
