// The views' words are English, so their numbers are too.
const LOCALE = 'en-US';
const DOLLARS = { style: 'currency', currency: 'USD' } as const;

export const count = new Intl.NumberFormat(LOCALE).format;
export const dollars = new Intl.NumberFormat(LOCALE, { ...DOLLARS, maximumFractionDigits: 0 }).format;
export const shortDollars = new Intl.NumberFormat(LOCALE, {
  ...DOLLARS,
  notation: 'compact',
  maximumSignificantDigits: 3,
}).format;
export const signedPercent = new Intl.NumberFormat(LOCALE, {
  style: 'percent',
  signDisplay: 'exceptZero',
  minimumFractionDigits: 1,
}).format;
export const dayAndTime = new Intl.DateTimeFormat(LOCALE, {
  month: 'short',
  day: 'numeric',
  hour: '2-digit',
  minute: '2-digit',
  hourCycle: 'h23',
}).format;
