// Turns liquidjs's tokens for values, conditions and filters into functions.
import { TypeGuards, type Expression, type Filter, type PropertyAccessToken, type Token } from 'liquidjs';
import { spend } from '../budget.js';
import { compare, contains, equals, isBlank, isEmpty } from './comparisons.js';
import { FILTERS } from './filters.js';
import { integerOf } from './numbers.js';
import { LocatedError, type CaptureState, type Names, type Scope } from './scope.js';
import { dataOf, isTruthy, memberOf, numberFrom, spendOnText, textOf, type Data, type Value } from './values.js';

export type Evaluate = (scope: Scope) => Value;

const BLANK: Evaluate = () => '';
const EMPTY: Evaluate = () => '';
const LITERALS: Record<string, Evaluate> = {
  true: () => true,
  false: () => false,
  nil: () => null,
  null: () => null,
  blank: BLANK,
  empty: EMPTY,
};

const comparing =
  (test: (left: Data, right: Data) => boolean) =>
  (left: Evaluate, right: Evaluate): Evaluate =>
  (scope) =>
    test(dataOf(left(scope)), dataOf(right(scope)));

/** `blank` and `empty` are tests, not values. */
export function equality(left: Evaluate, right: Evaluate): Evaluate {
  if (right === BLANK || right === EMPTY) return comparing(right === BLANK ? isBlank : isEmpty)(left, right);
  return left === BLANK || left === EMPTY ? equality(right, left) : comparing(equals)(left, right);
}

export const negation =
  (operand: Evaluate): Evaluate =>
  (scope) =>
    !isTruthy(operand(scope));

const OPERATORS: Record<string, (left: Evaluate, right: Evaluate) => Evaluate> = {
  '==': equality,
  '!=': (left, right) => negation(equality(left, right)),
  '<': comparing((left, right) => compare(left, right) < 0),
  '<=': comparing((left, right) => compare(left, right) <= 0),
  '>': comparing((left, right) => compare(left, right) > 0),
  '>=': comparing((left, right) => compare(left, right) >= 0),
  contains: comparing(contains),
  and: (left, right) => (scope) => isTruthy(left(scope)) && isTruthy(right(scope)),
  or: (left, right) => (scope) => isTruthy(left(scope)) || isTruthy(right(scope)),
};

function range(first: number, last: number): number[] {
  if (!Number.isSafeInteger(first) || !Number.isSafeInteger(last)) throw new Error('a range is too large');
  const length = Math.max(0, last - first + 1);
  spend(1 + length);
  const numbers = [];
  for (let number = first; number <= last; number++) numbers.push(number);
  return numbers;
}

function keyOf(value: Value): string | number {
  if (typeof value === 'number') return value;
  const key = textOf(value);
  spendOnText(key);
  return key;
}

const nameIn = (token: Token | undefined): string | undefined =>
  TypeGuards.isWordToken(token) || TypeGuards.isQuotedToken(token) ? token.content : undefined;

function variable(token: PropertyAccessToken, names: Names): Evaluate {
  const name = nameIn(token.props[0]);
  if (name === undefined) throw new LocatedError(`${token.getText()} must begin with a name`, token);
  const slot = names.read(name, token);
  return (scope) => scope.values[slot];
}

function path(token: PropertyAccessToken, names: Names): Evaluate {
  const root = token.variable ? compileToken(token.variable, names) : variable(token, names);
  const keys = token.props.slice(token.variable ? 0 : 1).map((prop) => nameIn(prop) ?? compileToken(prop, names));
  const steps = 1 + keys.length / 2 + token.size() / 64;
  return (scope) => {
    spend(steps);
    let value = root(scope);
    for (const key of keys) value = memberOf(dataOf(value), typeof key === 'string' ? key : keyOf(key(scope)));
    return value;
  };
}

export function compileToken(token: Token, names: Names): Evaluate {
  if (TypeGuards.isPropertyAccessToken(token)) return path(token, names);
  if (TypeGuards.isLiteralToken(token)) return LITERALS[token.literal]!;
  if (TypeGuards.isRangeToken(token)) {
    const [first, last] = [compileToken(token.lhs, names), compileToken(token.rhs, names)];
    return (scope) => range(integerOf(dataOf(first(scope))), integerOf(dataOf(last(scope))));
  }
  const constant = TypeGuards.isNumberToken(token)
    ? numberFrom(
        token
          .getText()
          .replace(/^\+?(-?)0*(?=\d)/, '$1')
          .replace(/\.$/, ''),
      )
    : nameIn(token);
  return () => constant;
}

function compileCondition({ postfix }: Expression, names: Names): Evaluate {
  const operands: Evaluate[] = [];
  const malformed = () => new LocatedError('an operator or a value is missing', postfix[0]);
  const take = () => {
    if (operands.length === 0) throw malformed();
    return operands.pop()!;
  };
  for (const token of postfix) {
    if (!TypeGuards.isOperatorToken(token)) operands.push(compileToken(token, names));
    else if (token.operator === 'not') operands.push(negation(take()));
    else {
      const right = take();
      operands.push(OPERATORS[token.operator]!(take(), right));
    }
  }
  if (operands.length !== 1) throw malformed();
  const condition = take();
  if (postfix.length === 1) return condition;
  return (scope) => {
    spend(postfix.length);
    return condition(scope);
  };
}

export interface Filtered {
  initial: Expression;
  filters: Pick<Filter, 'name' | 'args'>[];
}

export const captureAt = (token: unknown, { captures }: Names): CaptureState | undefined =>
  TypeGuards.isPropertyAccessToken(token) ? captures.get(nameIn(token.props[0]) ?? '') : undefined;

/** Whether a result may come from a capture. */
export function captureIn({ initial, filters }: Filtered, names: Names): CaptureState | undefined {
  const state = captureAt(initial.postfix[0], names);
  if (filters.some(({ args }) => args.some((arg) => captureAt(arg, names)))) return 'filtered';
  return state && (filters.every(({ name }) => name === 'default' || name === 'raw') ? state : 'filtered');
}

/** In other Liquid, a capture's values are escaped by then, so an author would not expect `raw` to let them out. */
function checkRaw({ initial, filters }: Filtered, names: Names): void {
  const place = filters.findLastIndex(({ name }) => name === 'raw');
  if (place >= 0 && captureIn({ initial, filters: filters.slice(0, place) }, names) === 'filtered')
    throw new LocatedError(
      '"raw" would leave the values of a filtered capture unescaped. Output the capture without filters',
      initial.postfix[0],
    );
}

export function compileFiltered({ initial, filters }: Filtered, names: Names): Evaluate {
  const [place] = initial.postfix;
  checkRaw({ initial, filters }, names);
  return filters.reduce<Evaluate>(
    (input, { name, args: tokens }) => {
      const filter = FILTERS.get(name);
      if (!filter) throw new LocatedError(`the filter "${name}" is not available`, place);
      const args = tokens.map((arg) => {
        if (!Array.isArray(arg)) return compileToken(arg, names);
        if (name === 'default' && arg[0] === 'allow_false' && arg[1]) return compileToken(arg[1], names);
        throw new LocatedError(`the filter "${name}" has no option "${arg[0]}"`, place);
      });
      return (scope) => {
        spend(2 + args.length);
        return filter(input(scope), ...args.map((arg) => dataOf(arg(scope))));
      };
    },
    compileCondition(initial, names),
  );
}
