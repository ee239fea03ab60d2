import { callTool, ToolFailure } from '../shared/bridge';
import { box, button, element, heading, placeholder, text, toolbar } from '../shared/dom';
import { saveState, tellModel } from '../shared/host';
import { attempt, freshness, latestOnly, redraw, start } from '../shared/view';
import './orders.css';

type Action = 'approve' | 'reject';
type Status = 'pending' | 'flagged' | 'outcome_unknown' | 'approved' | 'rejected';

interface Order {
  id: string;
  customer: string;
  items: string;
  total: string;
  status: Status;
  flag: string | null;
}

/** The structured result of `orders.review`. */
interface Queue {
  asOf: string;
  reviewer: string;
  tenant: string;
  status: string;
  filters: { name: string; statuses: Status[] }[];
  orders: Order[];
}

interface State {
  queue: Queue;
  filter: string;
}

interface Proposal {
  confirmation_id: string;
  order_id: string;
  action: Action;
  expected_total: string;
}

const STATUS_LOOKS: Record<Status, [label: string, tone: string]> = {
  pending: ['Pending', 'muted'],
  flagged: ['Flagged', 'warning'],
  outcome_unknown: ['Outcome unknown', 'warning'],
  approved: ['Approved', 'good'],
  rejected: ['Rejected', 'muted'],
};

let queue: Queue;
let filter: string;
const busy = new Set<string>();
/** Orders acted on stay in their row until the filter changes, so no other slides under the pointer. */
const held = new Set<string>();

const save = () => saveState({ queue, filter } satisfies State);
const acceptQueue = latestOnly((data: Queue) => {
  queue = data;
  save();
});
const refresh = () => acceptQueue(callTool('orders.review', { status: filter }));
const capitalized = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

/** The view only states an intent. Who is asking, and for how much, is the server's to say. */
async function decide(order: Order, action: Action): Promise<Order> {
  const proposal = await callTool<Proposal>('orders.prepare', { order_id: order.id, action });
  if (proposal.expected_total !== order.total) throw new ToolFailure(`Its total is now ${proposal.expected_total}.`);
  // One confirmation is one intent, so its id serves as the key for any repeat of that intent.
  return callTool('orders.commit', { ...proposal, idempotency_key: proposal.confirmation_id });
}

function act(order: Order, verb: string, call: () => Promise<Order>): Promise<void> {
  return attempt(`Could not ${verb} ${order.id}.`, async () => {
    busy.add(order.id);
    held.add(order.id);
    try {
      const changed = await call();
      queue.orders = queue.orders.map((each) => (each.id === changed.id ? changed : each));
      save();
    } catch (error) {
      // The server's refusal may mean that the order has changed elsewhere.
      if (error instanceof ToolFailure) await refresh().catch(console.warn);
      throw error;
    } finally {
      busy.delete(order.id);
    }
    const lines = queue.orders.map(({ id, customer, total, status }) => `- ${id}, ${customer}, ${total}: ${status}`);
    tellModel(["The orders after the user's review:", ...lines].join('\n'));
  });
}

function actions(order: Order): HTMLElement[] {
  const offer = (verb: string, look: string, call: () => Promise<Order>) =>
    button(
      {
        id: `${verb}-${order.id}`,
        class: look,
        'aria-label': `${capitalized(verb)} ${order.id}`,
        'aria-disabled': busy.has(order.id),
      },
      () => act(order, verb, call),
      capitalized(verb),
    );
  switch (order.status) {
    case 'pending':
    case 'flagged':
      return [offer('reject', 'quiet', () => decide(order, 'reject')), offer('approve', '', () => decide(order, 'approve'))];
    case 'outcome_unknown':
      return [offer('reconcile', 'primary', () => callTool('orders.reconcile', { order_id: order.id }))];
    default:
      return [];
  }
}

function row(order: Order): HTMLElement {
  const [label, tone] = STATUS_LOOKS[order.status];
  return element(
    'li',
    { id: order.id, tabindex: -1, 'aria-busy': busy.has(order.id) },
    box(
      'about',
      box('name', element('strong', {}, order.customer), ' ', text(`badge ${tone}`, label)),
      box('muted small', `${order.id} · ${order.items}`),
      order.status === 'flagged' && box('warning small', order.flag),
      order.status === 'outcome_unknown' &&
        box('warning small', 'The payment service did not answer. Reconcile to learn whether it charged.'),
    ),
    box('total', order.total),
    box('actions', ...actions(order)),
  );
}

function chooseFilter(name: string): void {
  filter = name;
  held.clear();
  save();
  redraw();
}

function draw() {
  const wanted = queue.filters.find(({ name }) => name === filter)?.statuses ?? [];
  const shown = queue.orders.filter(({ id, status }) => wanted.includes(status) || held.has(id));
  const filters = queue.filters.map(({ name, statuses }) =>
    button(
      { id: `filter-${name}`, 'aria-pressed': name === filter },
      () => chooseFilter(name),
      `${capitalized(name)} `,
      text('tally muted small', String(queue.orders.filter(({ status }) => statuses.includes(status)).length)),
    ),
  );
  return [
    heading('Order review', `${queue.tenant} · ${queue.reviewer}`, toolbar('segments', 'Status', filters)),
    shown.length > 0
      ? element('ul', { class: 'orders', 'aria-label': 'Orders' }, ...shown.map(row))
      : placeholder('Nothing here', `There are no ${filter} orders.`),
    freshness(queue.asOf, refresh),
  ];
}

start<Queue, State>({
  open: (data, saved) => ({ queue, filter } = saved ?? { queue: data, filter: data.status }),
  draw,
});
