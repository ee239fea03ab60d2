const ROLES = ['button', 'link', 'checkbox', 'radio', 'switch', 'slider', 'tab', 'menuitem', 'textbox', 'combobox'];
const CONTROLS = `button, a[href], input:not([type=hidden]), select, textarea, ${ROLES.map((role) => `[role=${role}]`).join(', ')}`;
const MAX_REPORTED = 10;

/** The start tags of the visible controls that have no accessible name. */
export function unnamedControls(): string[] {
  const isExposed = (control: Element) =>
    control.getClientRects().length > 0 && getComputedStyle(control).visibility === 'visible' && !control.closest('[aria-hidden=true], [inert]');
  const unnamed = [...document.querySelectorAll(CONTROLS)].filter((control) => !hasName(control) && isExposed(control));
  return [...new Set(unnamed.map(startTag))].slice(0, MAX_REPORTED);
}

function hasName(control: Element): boolean {
  const { labels, type, value } = control as HTMLInputElement;
  const labelledBy = (control.getAttribute('aria-labelledby') ?? '').split(/\s+/).map((id) => document.getElementById(id));
  const takesContent = !control.matches('input, select, textarea, [role=slider], [role=textbox], [role=combobox]');
  const names = [
    ...['aria-label', 'title', 'placeholder', 'alt'].map((name) => control.getAttribute(name)),
    ...[...labelledBy, ...(labels ?? []), takesContent ? control : null].map((source) => source && textOf(source, control)),
    control.matches('input') && (['submit', 'reset'].includes(type) ? type : type === 'button' && value),
  ];
  return names.some((name) => typeof name === 'string' && name.trim() !== '');
}

/** A label can hold its control, whose options are no name for it. */
function textOf(source: Element, control: Element): string {
  const parts = [...source.childNodes].map((node) => {
    if (!(node instanceof Element)) return node instanceof Text ? node.data : '';
    if (node === control || node.matches('[aria-hidden=true], style, script')) return '';
    return node.getAttribute('alt') ?? textOf(node, control);
  });
  return source.getAttribute('aria-label') ?? parts.join('');
}

function startTag(control: Element): string {
  const attribute = ['id', 'name', 'class', 'type', 'role'].find((name) => control.getAttribute(name));
  return `<${control.localName}${attribute ? ` ${attribute}="${control.getAttribute(attribute)}"` : ''}>`;
}
