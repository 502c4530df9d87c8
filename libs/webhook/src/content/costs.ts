// What CEL's operators and functions cost beyond their one step, where that depends on their operands.
import { spend } from './budget.js';

const CHARACTERS_PER_STEP = 16;
/** V8 sorts the keys of a large object each time that it lists them. */
const STEPS_PER_KEY = 4;
/** Each conversion to a named time zone builds a formatter. */
const TIME_ZONE_STEPS = 5000;
const PARSING_STEPS = 20;

const isText = (value: unknown): value is string | Uint8Array => typeof value === 'string' || ArrayBuffer.isView(value);
const isCollection = (value: unknown): value is object => typeof value === 'object' && value !== null && !isText(value);
const textSteps = (value: unknown): number => (isText(value) ? value.length / CHARACTERS_PER_STEP : 0);
const lengthOf = (value: unknown): number => (isText(value) || Array.isArray(value) ? value.length : 0);

export function spendOnKeys(value: unknown): void {
  if (isCollection(value) && !Array.isArray(value)) spend(Object.keys(value).length * STEPS_PER_KEY);
}

/** Pays for visiting all of a value, `times` times over. */
export function spendOnWhole(value: unknown, times = 1): void {
  spend((1 + textSteps(value)) * times);
  if (!isCollection(value)) return;
  if (Array.isArray(value)) for (const element of value) spendOnWhole(element, times);
  else
    for (const [key, inner] of Object.entries(value)) {
      spend((STEPS_PER_KEY + textSteps(key)) * times);
      spendOnWhole(inner, times);
    }
}

function spendOnComparison(left: unknown, right: unknown): void {
  if (isCollection(left) && isCollection(right)) spendOnWhole([left, right]);
  else spend(Math.min(textSteps(left), textSteps(right)));
}

function spendOnMembership(wanted: unknown, collection: unknown): void {
  if (!Array.isArray(collection)) spend(textSteps(wanted));
  else if (isCollection(wanted)) for (const element of collection) spendOnComparison(wanted, element);
  // Comparing two scalars takes a small part of a step.
  else spendOnWhole(wanted, collection.length / 8);
  spend(lengthOf(collection) / 8);
}

function spendOnSum(left: unknown, right: unknown): void {
  spend(Array.isArray(left) ? (left.length + lengthOf(right)) / 2 : textSteps(left) + textSteps(right));
}

const spendOnLookup = (_: unknown, key: unknown): void => spend(textSteps(key));

export const OPERATOR_COSTS: Partial<Record<string, (left: unknown, right: unknown) => void>> = {
  '==': spendOnComparison,
  '!=': spendOnComparison,
  '<': spendOnComparison,
  '<=': spendOnComparison,
  '>': spendOnComparison,
  '>=': spendOnComparison,
  in: spendOnMembership,
  '+': spendOnSum,
  '[]': spendOnLookup,
  '[?]': spendOnLookup,
};

/** At worst, a search compares all that it looks for at every position. */
export const searchSteps = (text: unknown, wanted: unknown): number => (lengthOf(text) * lengthOf(wanted)) / 64;

/** `operands` begin with the receiver, if the function has one. */
export function spendOnCall(name: string, operands: unknown[]): void {
  const [first, second] = operands;
  if (name === 'startsWith' || name === 'endsWith') return spend(textSteps(second));
  for (const operand of operands) spend(textSteps(operand));

  switch (name) {
    case 'contains':
    case 'indexOf':
    case 'lastIndexOf':
      return spend(searchSteps(first, second));
    case 'split':
      return spend(searchSteps(first, second) + lengthOf(first) / 2);
    case 'join':
      spend(lengthOf(first) * textSteps(second));
      return spendOnWhole(first);
    case 'json':
      return spend(PARSING_STEPS + lengthOf(first));
    case 'size':
      return isText(first) ? spend(first.length / 4) : spendOnKeys(first);
    case 'timestamp':
    case 'bytes':
      return spend(PARSING_STEPS);
    case 'duration':
      // The library reads a duration with a pattern that backtracks over a run of digits.
      return spend(PARSING_STEPS + lengthOf(first) ** 3 / 64);
    default:
      if (first instanceof Date) spend(second === undefined ? PARSING_STEPS : TIME_ZONE_STEPS);
  }
}
