import type { ForTag } from 'liquidjs';
import { spend } from '../budget.js';
import { compileToken } from './expressions.js';
import type { Run } from './formats/writer.js';
import { integerOf } from './numbers.js';
import { LocatedError, type Names, type Scope } from './scope.js';
import { dataOf, Fields, isNil, type Data } from './values.js';

const NO_MEMBERS = new Map<string, Data>();
const OPTIONS = ['offset', 'limit', 'reversed'];

/** What a template reads as `forloop`. */
class Loop extends Fields {
  readonly json = '{}';
  readonly members = NO_MEMBERS;
  index = 0;

  constructor(
    private readonly length: number,
    private readonly parent: Data,
  ) {
    super();
  }

  get(name: string): Data {
    const { index, length } = this;
    switch (name) {
      case 'first':
        return index === 0;
      case 'last':
        return index === length - 1;
      case 'index':
        return index + 1;
      case 'index0':
        return index;
      case 'rindex':
        return length - index;
      case 'rindex0':
        return length - index - 1;
      case 'length':
        return length;
      default:
        return name === 'parentloop' ? this.parent : undefined;
    }
  }
}

/** An object gives pairs of a name and a value. */
function itemsIn(value: Data): Data[] {
  if (Array.isArray(value)) return value;
  if (!(value instanceof Fields)) return typeof value === 'string' && value ? [value] : [];
  spend(value.members.size);
  return [...value.members];
}

function compileItems({ variable, collection, hash: { hash }, token }: ForTag, names: Names): (scope: Scope) => Data[] {
  const all = compileToken(collection, names);
  const unknown = Object.keys(hash).find((name) => !OPTIONS.includes(name));
  if (unknown) throw new LocatedError(`"for" has no option "${unknown}"`, token);

  // `offset: continue` begins where the last such loop has ended.
  const key = `for ${variable} in ${collection.getText()}`;
  const offset =
    hash.offset?.getText() === 'continue'
      ? ({ counters }: Scope) => counters.get(key)
      : hash.offset && compileToken(hash.offset, names);
  const limit = hash.limit && compileToken(hash.limit, names);
  return (scope) => {
    const start = Math.max(0, integerOf(dataOf(offset?.(scope)) ?? 0));
    const most = dataOf(limit?.(scope));
    const end = isNil(most) ? undefined : start + Math.max(0, integerOf(most));
    const items = itemsIn(dataOf(all(scope))).slice(start, end);
    spend(items.length / 8);
    scope.counters.set(key, start + items.length);
    return 'reversed' in hash ? items.reverse() : items;
  };
}

export function compileLoop(tag: ForTag, names: Names, body: Run, otherwise: Run): Run {
  const itemsOf = compileItems(tag, names);
  const [itemSlot, loopSlot] = [names.define(tag.variable), names.define('forloop')];
  return (scope, sink) => {
    const { values } = scope;
    const items = itemsOf(scope);
    if (items.length === 0) return otherwise(scope, sink);
    const [outerItem, outerLoop] = [values[itemSlot], values[loopSlot]];
    const loop = new Loop(items.length, dataOf(outerLoop));
    values[loopSlot] = loop;
    for (; loop.index < items.length; loop.index++) {
      values[itemSlot] = items[loop.index];
      body(scope, sink);
      const { jump } = scope;
      scope.jump = undefined;
      if (jump === 'break') break;
    }
    values[itemSlot] = outerItem;
    values[loopSlot] = outerLoop;
  };
}
