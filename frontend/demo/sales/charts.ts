import { box, button, element, text, toolbar } from '../shared/dom';
import { count, dollars, shortDollars, signedPercent } from '../shared/format';
import type { Breakdown, Comparison, Interval, Totals } from './data';

const GRID_LINES = 4;

function growth(current: number, previous: number): HTMLElement {
  return text(current < previous ? 'bad' : 'good', signedPercent(current / previous - 1));
}

export function headlineFigures({ current, previous }: Comparison, year: number): HTMLElement {
  const figure = (name: string, measure: (totals: Totals) => number, format: (value: number) => string) =>
    box(
      'figure',
      box('muted small', name),
      element('strong', {}, format(measure(current))),
      box('muted small', growth(measure(current), measure(previous)), ` vs ${year - 1}`),
    );
  return box(
    'figures',
    figure('Revenue', (totals) => totals.revenue, shortDollars),
    figure('Orders', (totals) => totals.orders, count),
    figure('Average order', (totals) => totals.revenue / totals.orders, dollars),
  );
}

/** The smallest round distance between grid lines at which they cover `largest`. */
function gridStep(largest: number): number {
  const exact = largest / GRID_LINES;
  const magnitude = 10 ** Math.floor(Math.log10(exact));
  return magnitude * ([1, 1.5, 2, 2.5, 3, 4, 5, 6, 8].find((factor) => factor * magnitude >= exact) ?? 10);
}

function bar(className: string, fraction: number): HTMLElement {
  const node = text(className);
  node.style.setProperty('--size', `${fraction * 100}%`);
  return node;
}

export function revenueChart(intervals: Interval[], chosen: Interval | undefined, choose: (interval: Interval) => void) {
  const step = gridStep(Math.max(...intervals.flatMap((each) => [each.current.revenue, each.previous.revenue])));
  const top = step * GRID_LINES;
  const ticks = Array.from({ length: GRID_LINES + 1 }, (_, line) => text('', shortDollars(top - line * step)));
  const columns = intervals.map((interval) => {
    const name = `${interval.title}: ${dollars(interval.current.revenue)}`;
    return button(
      { id: `column-${interval.from}`, 'aria-label': `${interval.label}, ${name}`, title: name, 'aria-pressed': interval === chosen },
      () => choose(interval),
      bar('previous', interval.previous.revenue / top),
      bar('current', interval.current.revenue / top),
      text('label', interval.label),
    );
  });
  return box(
    'chart muted small',
    element('div', { class: 'axis', 'aria-hidden': true }, ...ticks),
    toolbar(chosen ? 'columns has-choice' : 'columns', 'Revenue over time', columns),
  );
}

export function productBars({ products }: Breakdown): HTMLElement {
  const largest = Math.max(...products.map(({ current }) => current.revenue));
  const rows = products.map(({ product, current, previous }) =>
    element(
      'li',
      {},
      text('', product),
      bar('share', current.revenue / largest),
      text('', dollars(current.revenue)),
      growth(current.revenue, previous.revenue),
    ),
  );
  return element('ul', { class: 'products', 'aria-label': 'Revenue by product' }, ...rows);
}
