export const TRIES = 5;

export const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

/** By nearest rank. */
export const percentile = (values, p) => values.toSorted((a, b) => a - b)[Math.ceil((values.length * p) / 100) - 1];

function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(values.length - 1) >> 1] + sorted[values.length >> 1]) / 2;
}

const format = (value) => value.toFixed(Math.abs(value) < 10 && !Number.isInteger(value) ? 1 : 0);

function cell(values, unit) {
  if (!values) return '';
  const [middle, least, most] = [median(values), Math.min(...values), Math.max(...values)].map(format);
  return `${middle} ${unit}`.trim() + (values.length > 1 ? ` (${least} to ${most})` : '');
}

function verdict(value, limit, text) {
  return limit === undefined ? '' : `${text}: ${value <= limit ? 'met' : '**missed**'}`;
}

/** Markdown, aligned for a terminal. */
function markdown([head, ...body]) {
  const widths = head.map((_, column) => Math.max(...[head, ...body].map((row) => row[column].length)));
  const rows = [head, widths.map((width) => '-'.repeat(width)), ...body];
  return rows.map((row) => `| ${row.map((text, column) => text.padEnd(widths[column])).join(' | ')} |`).join('\n');
}

export class Figures {
  #rows = new Map();

  /** A target is `{ share }` of the best of the other columns, or `{ limit }` in the figure's unit. */
  add(name, unit, value, { column = 'Vitrine', ...target } = {}) {
    if (!this.#rows.has(name)) this.#rows.set(name, { unit, ...target, samples: {} });
    (this.#rows.get(name).samples[column] ??= []).push(value);
  }

  /** The column `judged` is held to the targets, and `ratio` names its share of the best other one. */
  table({ columns = ['Vitrine'], judged = 'Vitrine', ratio } = {}) {
    const others = columns.filter((column) => column !== judged);
    const rows = [...this.#rows].map(([name, { unit, share, limit, samples }]) => {
      const middle = (column) => median(samples[column] ?? [NaN]);
      const cells = [name, ...columns.map((column) => cell(samples[column], unit))];
      if (!others.length) return [...cells, verdict(middle(judged), limit, `${limit} ${unit}`.trim())];
      const actual = middle(judged) / Math.min(...others.map(middle));
      return [...cells, actual.toFixed(2), verdict(actual, share, share?.toFixed(2))];
    });
    return markdown([['Median (range)', ...columns, ...(others.length ? [ratio] : []), 'Target'], ...rows]);
  }
}
