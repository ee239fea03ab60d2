/** The life that the three views share: wait for the tool, draw, act, and say what went wrong. */
import { on, textOf, type ToolResult } from './bridge';
import { box, element, placeholder, type Child } from './dom';
import { connect, reportSize } from './host';
import './view.css';

interface View<Data> {
  /** Takes the state that the view saved before it was put to sleep. */
  restore(state: object): void;
  /** Takes the result of the call that opened the view, which may have been stored for days. */
  open(data: Data): void;
  draw(): Child[];
}

const FRESH_MILLISECONDS = 3000;

const main = element('main', {});
const problem = element('div', { class: 'problem', role: 'alert' });
let draw: () => Child[] = () => [element('div', { class: 'placeholder muted', role: 'status' }, 'Loading…')];

export function redraw(): void {
  const focusedId = main.contains(document.activeElement) && document.hasFocus() && document.activeElement?.id;
  main.replaceChildren(box('stack', ...draw()));
  if (focusedId) {
    (document.getElementById(focusedId) ?? document.getElementById('title'))?.focus({ preventScroll: true });
  }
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

/** Hosts replay a stored result when they revive a view, and only its age gives that away. */
export function isStale({ asOf }: { asOf: string }): boolean {
  return Date.now() - Date.parse(asOf) > FRESH_MILLISECONDS;
}

function showOnly(title: string, detail: string): void {
  draw = () => [placeholder(title, detail)];
  redraw();
}

export function start<Data>(view: View<Data>): void {
  on('ui/notifications/tool-result', (result: ToolResult) => {
    if (result.isError || !result.structuredContent) return showOnly('That did not work', textOf(result));
    draw = view.draw;
    view.open(result.structuredContent as Data);
    redraw();
  });
  on('ui/notifications/tool-cancelled', ({ reason }: { reason?: string }) =>
    showOnly('Cancelled', reason ?? 'The call was stopped before it finished.'),
  );
  document.body.append(main, problem);
  connect(view.restore).then(redraw, (error: Error) => showOnly('The host refused this view', error.message));
}
