import { Decimal } from 'decimal.js';

const Exact = Decimal.clone({ precision: 60 });
const MOST_PLACES = 6;
const TIDY = /^(?:0|[1-9]\d*)\.\d\d$/;

export const ZERO = '0.00';

/** Two to six places. Past the sixth there is only the noise of a shop's floating point. */
export function money(amount: Decimal.Value): string {
  if (typeof amount === 'string' && TIDY.test(amount)) return amount;
  const rounded = new Exact(amount).toDecimalPlaces(MOST_PLACES);
  return rounded.isZero() ? ZERO : rounded.toFixed(Math.max(2, rounded.decimalPlaces()));
}

export function sum(amounts: readonly (string | null)[]): string {
  const terms = amounts.filter((amount): amount is string => amount !== null && amount !== ZERO);
  return terms.length > 1 ? money(Exact.sum(...terms)) : (terms[0] ?? ZERO);
}

export const minus = (amount: string, less: string): string =>
  less === ZERO ? amount : money(Exact.sub(amount, less));

export const times = (amount: string, factor: number): string =>
  factor === 1 ? amount : money(Exact.mul(amount, factor));

export const per = (amount: string, quantity: number): string =>
  quantity === 0 || quantity === 1 ? amount : money(Exact.div(amount, quantity));

export const absolute = (amount: string): string => (amount.startsWith('-') ? amount.slice(1) : amount);

export const isLess = (amount: string, than: string): boolean => new Exact(amount).lessThan(than);

/** A rate such as `19` or `7.25`. */
export const percent = (rate: string | null, factor = 1): string | null =>
  rate === null ? null : Exact.mul(rate, factor).toFixed();
