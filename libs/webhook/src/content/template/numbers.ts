// Decimal arithmetic. A result keeps at least as many places as its operands, so 19.90 plus 0.10 is 20.00.
import { Decimal } from 'decimal.js';
import { spend } from '../budget.js';
import { Exact, isNil, numberFrom, spendOnText, textOf, type Data } from './values.js';

const MOST_DIGITS = 50;
/** Where a division does not come out even. */
const QUOTIENT_PLACES = 16;
const DECIMAL_STEPS = 25;
const DIVISION_STEPS = 100;
const NUMERIC = /^[+-]?\d+(?:\.\d+)?$/;

/** Wide enough that only a division is ever rounded. */
const Wide = Decimal.clone({ precision: 2 * MOST_DIGITS + 20, modulo: Decimal.ROUND_FLOOR });

export const isNumber = (value: Data): value is number | Exact => typeof value === 'number' || value instanceof Exact;

/** Amounts and ids are text in the DTOs, so text that is a decimal counts as one. */
export function isNumeric(value: Data): value is number | Exact | string {
  if (typeof value !== 'string') return isNumber(value);
  return value.length <= MOST_DIGITS && NUMERIC.test(value);
}

export function compareNumbers(left: number | Exact | string, right: number | Exact | string): number {
  if (typeof left === 'number' && typeof right === 'number') return left - right;
  const [a, b] = [textOf(left), textOf(right)];
  spend(2 + (a.length + b.length) / 8);
  // Rounding to a double keeps the order of two numbers, unless it makes them equal.
  if (Number(a) !== Number(b)) return Number(a) < Number(b) ? -1 : 1;
  if (a === b) return 0;
  spend(DECIMAL_STEPS);
  return new Wide(a).comparedTo(b);
}

interface Operand {
  decimal: Decimal;
  places: number;
}

/** Nil and empty text are 0, as in Liquid. Other text is refused, since a 0 in its place would be a wrong amount. */
function operandOf(value: Data): Operand {
  spend(DECIMAL_STEPS / 2);
  if (typeof value === 'string') spendOnText(value);
  const given = typeof value === 'string' ? value.trim() || 0 : (value ?? 0);
  if (!isNumeric(given)) throw new Error('a value is not a number');
  const text = textOf(given);
  spend(Math.min(text.length, 2 * MOST_DIGITS));
  const decimal = text.length <= 2 * MOST_DIGITS ? new Wide(text) : undefined;
  if (!decimal || !(Math.max(decimal.e, 0) + decimal.decimalPlaces() < MOST_DIGITS))
    throw new Error(`a number has more than ${MOST_DIGITS} digits`);
  const point = text.indexOf('.');
  return { decimal, places: point < 0 || /e/i.test(text) ? 0 : text.length - point - 1 };
}

const written = (decimal: Decimal, places = 0): Data =>
  numberFrom(decimal.toFixed(Math.max(places, decimal.decimalPlaces())));

const binary =
  (exactly: (a: Decimal, b: Decimal) => Decimal, quickly?: (a: number, b: number) => number) =>
  (left: Data, right: Data): Data => {
    const whole = typeof left === 'number' && typeof right === 'number' ? quickly?.(left, right) : undefined;
    if (Number.isSafeInteger(whole)) return whole;
    const [a, b] = [operandOf(left), operandOf(right)];
    return written(exactly(a.decimal, b.decimal), Math.max(a.places, b.places));
  };

function divisor(decimal: Decimal): Decimal {
  if (decimal.isZero()) throw new Error('division by zero');
  spend(DIVISION_STEPS + 10 * decimal.precision());
  return decimal;
}

export function integerOf(value: Data): number {
  return typeof value === 'number' ? value : operandOf(value).decimal.trunc().toNumber();
}

export const plus = binary(
  (a, b) => a.plus(b),
  (a, b) => a + b,
);
const quotient = binary((a, b) => a.dividedBy(divisor(b)).toDecimalPlaces(a.decimalPlaces() + QUOTIENT_PLACES));
const floor = (value: Data): Data => written(operandOf(value).decimal.floor());

export const NUMBER_FILTERS = {
  plus,
  minus: binary(
    (a, b) => a.minus(b),
    (a, b) => a - b,
  ),
  times: binary(
    (a, b) => a.times(b),
    (a, b) => a * b,
  ),
  divided_by: (a: Data, b: Data, isWhole: Data) => (isWhole === true ? floor(quotient(a, b)) : quotient(a, b)),
  modulo: binary(
    (a, b) => a.modulo(divisor(b)),
    (a, b) => (a < 0 || b < 0 ? NaN : a % b),
  ),
  at_least: binary((a, b) => Wide.max(a, b), Math.max),
  at_most: binary((a, b) => Wide.min(a, b), Math.min),
  floor,
  ceil: (value: Data) => written(operandOf(value).decimal.ceil()),
  abs(value: Data): Data {
    const { decimal, places } = operandOf(value);
    return written(decimal.abs(), places);
  },
  round(value: Data, to: Data): Data {
    const { decimal, places } = operandOf(value);
    const wanted = isNil(to) ? 0 : Math.max(-MOST_DIGITS, Math.min(MOST_DIGITS, integerOf(to)));
    const rounded = wanted < 0 ? decimal.toNearest(`1e${-wanted}`) : decimal.toDecimalPlaces(wanted);
    return written(rounded, Math.min(places, wanted));
  },
};
