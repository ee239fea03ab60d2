export const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

/** By nearest rank. */
export const percentile = (values, p) => values.toSorted((a, b) => a - b)[Math.ceil((values.length * p) / 100) - 1];

function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(values.length - 1) >> 1] + sorted[values.length >> 1]) / 2;
}

const UNITS = ['ms', 'MiB', '%'];
const format = (value) => value.toFixed(value < 10 ? 1 : 0);

export class Figures {
  #samples = new Map();

  add(name, unit, value) {
    if (!this.#samples.has(name)) this.#samples.set(name, { unit, values: [] });
    this.#samples.get(name).values.push(value);
  }

  /** Markdown, aligned for a terminal. */
  table() {
    const byUnit = [...this.#samples].sort(([, a], [, b]) => UNITS.indexOf(a.unit) - UNITS.indexOf(b.unit));
    const rows = byUnit.map(([name, { unit, values }]) => [
      name,
      `${format(median(values))} ${unit}`,
      `${format(Math.min(...values))} to ${format(Math.max(...values))}`,
    ]);
    rows.unshift(['', 'Median', 'Range']);
    const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
    rows.splice(
      1,
      0,
      widths.map((width) => '-'.repeat(width)),
    );
    return rows.map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`).join('\n');
  }
}
