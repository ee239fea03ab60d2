/** The life that the three views share: wait for the tool, draw, act, and say what went wrong. */
import { on, textOf, type ToolResult } from './bridge';
import { box, button, element, placeholder, type Child } from './dom';
import { dayAndTime } from './format';
import { connect, reportSize } from './host';
import './view.css';

interface View<Data, State> {
  /**
   * Takes the result of the call that opened the view, and what the view last saved if it is being revived.
   * It calls no tool: reopening a chat must not raise a confirmation.
   */
  open(data: Data, saved: State | undefined): void;
  draw(): Child[];
}

const main = element('main', {});
const problem = element('div', { class: 'problem', role: 'alert' });
let draw: () => Child[] = () => [element('div', { class: 'placeholder muted', role: 'status' }, 'Loading…')];

/** The focused element's id, then those of the elements around it, which stand in if it goes away. */
function focusTrail(): string[] {
  const trail = [];
  let node = document.hasFocus() ? document.activeElement : null;
  for (; node && main.contains(node); node = node.parentElement) if (node.id) trail.push(node.id);
  return trail.length > 0 ? [...trail, 'title'] : [];
}

export function redraw(): void {
  const trail = focusTrail();
  main.replaceChildren(box('stack', ...draw()));
  const survivors = trail.flatMap((id) => document.getElementById(id) ?? []);
  survivors[0]?.focus({ preventScroll: true });
  // A resize observer stays silent while the host keeps the view hidden.
  reportSize();
}

/** Runs something that the user asked for; a failure is shown after `failure`. */
export async function attempt(failure: string, action: () => Promise<unknown>): Promise<void> {
  problem.textContent = '';
  try {
    const running = action();
    redraw();
    await running;
  } catch (error) {
    problem.textContent = `${failure} ${error instanceof Error ? error.message : String(error)}`;
    problem.scrollIntoView({ block: 'nearest' });
  }
  redraw();
}

/** Wraps a fetch so that an answer overtaken by a later request is dropped. */
export function latestOnly<Data>(accept: (data: Data) => void): (answer: Promise<Data>) => Promise<void> {
  let latest: Promise<Data>;
  return async (answer) => {
    latest = answer;
    const data = await answer;
    if (latest === answer) accept(data);
  };
}

/** Says how old the data is, as a revived view may show data from days ago. */
export function freshness(asOf: string, refresh: () => Promise<unknown>): HTMLElement {
  const press = () => attempt('Could not refresh.', refresh);
  return box(
    'freshness muted small',
    `Sample data as of ${dayAndTime(new Date(asOf))}`,
    button({ id: 'refresh', class: 'quiet' }, press, 'Refresh'),
  );
}

function showOnly(title: string, detail: string): void {
  draw = () => [placeholder(title, detail)];
  redraw();
}

export function start<Data, State>(view: View<Data, State>): void {
  let saved: State | undefined;
  on('ui/notifications/tool-result', (result: ToolResult) => {
    if (result.isError || !result.structuredContent) return showOnly('That did not work', textOf(result));
    draw = view.draw;
    view.open(result.structuredContent as Data, saved);
    redraw();
  });
  on('ui/notifications/tool-cancelled', ({ reason }: { reason?: string }) =>
    showOnly('Cancelled', reason ?? 'The call was stopped before it finished.'),
  );
  document.body.append(main, problem);
  connect((state) => (saved = state as State)).then(redraw, (error: Error) =>
    showOnly('The host refused this view', error.message),
  );
}
