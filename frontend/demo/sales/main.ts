import { callTool } from '../shared/bridge';
import { box, button, element, heading, text, toolbar } from '../shared/dom';
import { saveState, sendMessage, tellModel } from '../shared/host';
import { attempt, start } from '../shared/view';
import { headlineFigures, productBars, revenueChart } from './charts';
import type { Breakdown, Dashboard } from './data';
import './sales.css';

interface Selection {
  region: string;
  period: string;
  /** The first day of the column that is drilled into. */
  from?: string;
}

interface State {
  dashboard: Dashboard;
  selection: Selection;
  breakdown?: Breakdown;
}

let dashboard: Dashboard;
let selection: Selection;
let breakdown: Breakdown | undefined;
let wanted: Selection;

function locate({ reports }: Dashboard, { region, from }: Selection) {
  const report = reports.find((each) => each.region === region);
  if (!report) throw new Error(`There are no figures for ${region}.`);
  return { report, interval: report.intervals.find((each) => each.from === from) };
}

/** Fetches what `next` needs and only then shows it, so that a refused call changes nothing. */
async function load(next: Selection): Promise<boolean> {
  wanted = next;
  const { region, period } = next;
  const figures = period === dashboard.period ? dashboard : await callTool<Dashboard>('analyze_sales', { region, period });
  const { interval } = locate(figures, next);
  const products = interval && (await callTool<Breakdown>('sales.breakdown', { region, from: interval.from, to: interval.to }));
  if (wanted !== next) return false;
  [dashboard, selection, breakdown] = [figures, next, products];
  return true;
}

function select(change: Partial<Selection>): Promise<void> {
  return attempt('Could not load those figures.', async () => {
    if (!(await load({ ...selection, ...change }))) return;
    saveState({ dashboard, selection, breakdown } satisfies State);
    const { report } = locate(dashboard, selection);
    tellModel([report.summary, breakdown?.summary].join('\n').trim());
  });
}

function ask(): Promise<void> {
  const { report, interval } = locate(dashboard, selection);
  const question = `What stands out in sales for ${report.title}, ${interval?.title ?? dashboard.periodTitle}?`;
  return attempt('Could not ask.', () => sendMessage(question));
}

function filter(key: 'region' | 'period', label: string, values: string[]): HTMLElement {
  const choices = values.map((value) =>
    button(
      { id: `${key}-${value.replaceAll(' ', '-')}`, 'aria-pressed': value === selection[key] },
      () => select(key === 'region' ? { region: value } : { period: value, from: undefined }),
      value,
    ),
  );
  return toolbar('segments', label, choices);
}

function draw() {
  const { report, interval } = locate(dashboard, selection);
  const { year, periodTitle, periods, reports } = dashboard;
  return [
    heading('Sales', `${report.title} · ${periodTitle}`, button({ id: 'ask' }, ask, 'Ask about this')),
    box(
      'row filters',
      filter('region', 'Region', reports.map((each) => each.region)),
      filter('period', 'Period', periods),
    ),
    headlineFigures(report, year),
    revenueChart(report.intervals, interval, ({ from }) => select({ from: from === selection.from ? undefined : from })),
    box(
      'row muted small',
      text('grow', interval ? 'Sample data.' : 'Sample data. Select a bar for detail.'),
      text('key previous', String(year - 1)),
      text('key current', String(year)),
    ),
    interval &&
      breakdown &&
      box(
        'breakdown',
        box(
          'row',
          element('h2', { class: 'grow' }, `${interval.title} by product`),
          button({ id: 'close', class: 'quiet', 'aria-label': 'Close breakdown' }, () => select({ from: undefined }), 'Close'),
        ),
        productBars(breakdown),
      ),
  ];
}

start<Dashboard, State>({
  open(data, saved) {
    const { region, period } = data;
    const state: State = saved ?? { dashboard: data, selection: { region, period } };
    ({ dashboard, selection, breakdown } = state);
  },
  draw,
});
