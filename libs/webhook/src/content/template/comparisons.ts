import { spend } from '../budget.js';
import { searchSteps } from '../costs.js';
import { compareNumbers, isNumber, isNumeric } from './numbers.js';
import { Fields, isNil, spendOnText, textOf, type Data } from './values.js';

/** Two texts are equal only letter for letter. A number also equals text that has its value. */
export function equals(left: Data, right: Data): boolean {
  spend(1);
  if (isNumber(left) || isNumber(right)) return isNumeric(left) && isNumeric(right) && !compareNumbers(left, right);
  if (Array.isArray(left) && Array.isArray(right))
    return left.length === right.length && left.every((item, place) => equals(item, right[place]));
  if (typeof left === 'string') spendOnText(left);
  return left === right || (isNil(left) && isNil(right));
}

/** Below, at or above 0. NaN, for which every comparison is false, where the two have no order. */
export function compare(left: Data, right: Data): number {
  spend(1);
  if (isNumeric(left) && isNumeric(right)) return compareNumbers(left, right);
  if (typeof left !== 'string' || typeof right !== 'string') return NaN;
  spendOnText(left);
  spendOnText(right);
  return left < right ? -1 : Number(left > right);
}

const rankOf = (value: Data): number => (isNumeric(value) ? 0 : typeof value === 'string' ? 1 : 2);

/** Numbers come first, then text, then all that has no order. */
export const sortOrder = (left: Data, right: Data): number => rankOf(left) - rankOf(right) || compare(left, right) || 0;

export function contains(whole: Data, part: Data): boolean {
  if (Array.isArray(whole)) return whole.some((item) => equals(item, part));
  if (isNil(part)) return false;
  const wanted = textOf(part);
  spendOnText(wanted);
  if (whole instanceof Fields) return whole.members.has(wanted);
  if (typeof whole !== 'string') return false;
  spend(searchSteps(whole, wanted));
  return whole.includes(wanted);
}

export const isEmpty = (value: Data): boolean =>
  value === '' || (Array.isArray(value) && value.length === 0) || (value instanceof Fields && value.members.size === 0);

export function isBlank(value: Data): boolean {
  if (typeof value !== 'string') return value === false || isNil(value) || isEmpty(value);
  spendOnText(value);
  return value.trim() === '';
}
