/** Builds elements. A string child becomes a text node, so data is never read as markup. */

export type Child = Node | string | false | null | undefined;
type Attributes = Record<string, string | number | boolean | undefined>;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) node.setAttribute(name, String(value));
  }
  node.append(...children.filter((child): child is Node | string => Boolean(child)));
  return node;
}

export function box(className: string, ...children: Child[]): HTMLElement {
  return element('div', { class: className }, ...children);
}

export function text(className: string, ...children: Child[]): HTMLElement {
  return element('span', { class: className }, ...children);
}

/**
 * The `id` lets focus find the button again after a redraw. Turn one off with `aria-disabled`:
 * `disabled` would drop the focus.
 */
export function button(attributes: Attributes & { id: string }, press: () => unknown, ...children: Child[]) {
  const node = element('button', { type: 'button', ...attributes }, ...children);
  if (!attributes['aria-disabled']) node.addEventListener('click', press);
  return node;
}

const ARROW_STEPS: Record<string, number> = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/** A row of buttons that is one tab stop, with the arrow keys moving inside it. */
export function toolbar(className: string, label: string, buttons: HTMLButtonElement[]): HTMLElement {
  const node = element('div', { class: className, role: 'toolbar', 'aria-label': label }, ...buttons);
  const makeTabStop = (stop: unknown) => buttons.forEach((each) => (each.tabIndex = each === stop ? 0 : -1));
  const first = (selector: string) => buttons.find((each) => each.matches(selector));
  makeTabStop(first('[aria-pressed=true]') ?? first(':not([aria-disabled=true])') ?? buttons[0]);
  node.addEventListener('focusin', (event) => makeTabStop(event.target));
  node.addEventListener('keydown', (event) => {
    const step = ARROW_STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    buttons.at((buttons.findIndex((each) => each === event.target) + step) % buttons.length)?.focus();
  });
  return node;
}

export function heading(title: string, subtitle: string, ...controls: Child[]): HTMLElement {
  return element(
    'header',
    { class: 'row' },
    box('grow', element('h1', { id: 'title', tabindex: -1 }, title), box('muted', subtitle)),
    ...controls,
  );
}

export function placeholder(title: string, detail: string): HTMLElement {
  return box('placeholder', element('strong', {}, title), box('muted', detail));
}
