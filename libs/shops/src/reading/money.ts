import { Decimal } from 'decimal.js';

const Exact = Decimal.clone({ precision: 60 });
const MOST_PLACES = 6;
/** Whole cents, few enough that a double adds them exactly. Nearly every amount is, and Decimal is slow. */
const IN_CENTS = /^(?:0|[1-9]\d{0,8})(?:\.\d\d?)?$/;

export const ZERO = '0.00';

const [DOT, DIGIT_ZERO] = [46, 48];
const TWO_DIGITS = Array.from({ length: 100 }, (_, number) => String(number).padStart(2, '0'));

/** An order has hundreds of these, and `Number` is slow to read a fraction. */
function centsOf(amount: string): number {
  if (!IN_CENTS.test(amount)) return NaN;
  let digits = 0;
  let places = 0;
  for (let at = 0; at < amount.length; at++) {
    const code = amount.charCodeAt(at);
    if (code === DOT) places = amount.length - at - 1;
    else digits = 10 * digits + code - DIGIT_ZERO;
  }
  return places === 2 ? digits : digits * (places === 1 ? 10 : 100);
}

/** `toFixed` would take several times as long. */
function fromCents(cents: number): string | undefined {
  if (cents === 0) return ZERO;
  if (!Number.isInteger(cents) || Math.abs(cents) >= 1e14) return undefined;
  const size = Math.abs(cents);
  return `${cents < 0 ? '-' : ''}${Math.floor(size / 100)}.${TWO_DIGITS[size % 100]!}`;
}

/** Two to six places. Past the sixth there is only the noise of a shop's floating point. */
function written(amount: Decimal): string {
  const rounded = amount.toDecimalPlaces(MOST_PLACES);
  return rounded.isZero() ? ZERO : rounded.toFixed(Math.max(2, rounded.decimalPlaces()));
}

export const money = (amount: string): string =>
  amount.at(-3) === '.' && IN_CENTS.test(amount) ? amount : (fromCents(centsOf(amount)) ?? written(new Exact(amount)));

export function sum(amounts: readonly (string | null)[]): string {
  let cents = 0;
  for (const amount of amounts) if (amount !== null && amount !== ZERO) cents += centsOf(amount);
  return fromCents(cents) ?? written(amounts.reduce((total, amount) => total.plus(amount ?? 0), new Exact(0)));
}

export const minus = (amount: string, less: string): string =>
  less === ZERO ? money(amount) : (fromCents(centsOf(amount) - centsOf(less)) ?? written(Exact.sub(amount, less)));

export const times = (amount: string, factor: number): string =>
  fromCents(centsOf(amount) * factor) ?? written(Exact.mul(amount, factor));

export const per = (amount: string, quantity: number): string =>
  quantity === 0 ? amount : (fromCents(centsOf(amount) / quantity) ?? written(Exact.div(amount, quantity)));

export const absolute = (amount: string): string => (amount.startsWith('-') ? amount.slice(1) : amount);

export const isLess = (amount: string, than: string): boolean => minus(amount, than).startsWith('-');

/** A rate such as `19` or `7.25`. */
export const percent = (rate: string | null, factor = 1): string | null =>
  rate === null ? null : times(rate, factor).replace(/\.?0+$/, '');

/** Splits an amount by weight into shares of so many places, which add up to it. With no weight at all, evenly. */
export function apportion(amount: string, weights: readonly number[], places: number): string[] {
  const used = weights.some(Boolean) ? weights : weights.map(() => 1);
  const whole = Exact.sum(0, ...used);
  let weighed = new Exact(0);
  let given = ZERO;
  // Rounding the running total, not each share, leaves no remainder.
  return used.map((weight) => {
    weighed = weighed.plus(weight);
    const due = weighed.equals(whole) ? amount : written(weighed.mul(amount).div(whole).toDecimalPlaces(places));
    const share = minus(due, given);
    given = due;
    return share;
  });
}
