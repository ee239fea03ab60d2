import { callTool } from '../shared/bridge';
import { box, button, element, heading, placeholder, text, toolbar } from '../shared/dom';
import { saveState, tellModel } from '../shared/host';
import { attempt, isStale, latestOnly, start } from '../shared/view';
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
  filters: { status: string; orderIds: string[] }[];
  orders: Order[];
  summary: string;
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
let filter: string | undefined;
const busy = new Set<string>();
/** Orders acted on stay in their row until the filter changes, so no other slides under the pointer. */
const held = new Set<string>();

const acceptQueue = latestOnly((data: Queue) => (queue = data));
const refresh = () => acceptQueue(callTool('orders.review', { status: filter }));
const capitalized = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

/** The view only states an intent. Who is asking, and for how much, is the server's to say. */
async function decide(order: Order, action: Action): Promise<Order> {
  const proposal = await callTool<Proposal>('orders.prepare', { order_id: order.id, action });
  if (proposal.expected_total !== order.total) throw new Error(`Its total is now ${proposal.expected_total}.`);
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
      saveState({ filter });
    } finally {
      busy.delete(order.id);
      // Also after a failure: the order may have changed elsewhere, or only the answer was lost.
      await refresh().catch(console.warn);
    }
    tellModel(queue.summary);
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
    { id: order.id, 'aria-busy': busy.has(order.id) },
    box(
      'about',
      element('strong', {}, order.customer),
      ' ',
      text(`badge ${tone}`, label),
      box('muted small', `${order.id} · ${order.items}`),
      order.status === 'flagged' && box('warning small', order.flag),
      order.status === 'outcome_unknown' &&
        box('warning small', 'The payment service did not answer. Reconcile to learn whether it charged.'),
    ),
    box('total', order.total),
    box('actions', ...actions(order)),
  );
}

function chooseFilter(status: string): Promise<void> {
  return attempt('Could not refresh the queue.', async () => {
    filter = status;
    held.clear();
    saveState({ filter });
    await refresh();
  });
}

function draw() {
  const matching = queue.filters.find(({ status }) => status === filter)?.orderIds ?? [];
  const shown = queue.orders.filter(({ id }) => matching.includes(id) || held.has(id));
  const filters = queue.filters.map(({ status, orderIds }) =>
    button(
      { id: `filter-${status}`, 'aria-pressed': status === filter },
      () => chooseFilter(status),
      `${capitalized(status)} `,
      text('muted small', String(orderIds.length)),
    ),
  );
  return [
    heading('Order review', `${queue.tenant} · ${queue.reviewer}`, toolbar('segments', 'Status', filters)),
    shown.length > 0
      ? element('ul', { class: 'orders', 'aria-label': 'Orders' }, ...shown.map(row))
      : placeholder('Nothing here', `There are no ${filter} orders.`),
  ];
}

start<Queue>({
  restore: (state) => ({ filter } = state as { filter: string }),
  open(data) {
    const revived = filter !== undefined || isStale(data);
    queue = data;
    filter ??= data.status;
    if (revived) void attempt('This queue may be out of date.', refresh);
  },
  draw,
});
