import { spend } from '../budget.js';
import { equals, sortOrder } from './comparisons.js';
import { integerOf, plus } from './numbers.js';
import {
  flattened,
  isNil,
  isTruthy,
  joinList,
  jsonOf,
  listOf,
  memberOf,
  sizeOf,
  spendOnLookUp,
  spendOnText,
  textOf,
} from './values.js';
import type { Data } from './values.js';

function itemsOf(value: Data): Data[] {
  const items = listOf(value);
  spend(items.length);
  return items;
}

/** Reads a path such as `customer.email` from an item. Without a path it gives the item. */
function readerOf(path: Data): (item: Data) => Data {
  if (isNil(path)) return (item) => item;
  const text = textOf(path);
  spend(text.length);
  const names = text.split('.');
  return (item) => {
    spend(names.length + text.length / 16);
    return names.reduce<Data>(memberOf, item);
  };
}

/** Without a value that is wanted, any that is true will do. */
function testOf(path: Data, wanted: Data[]): (item: Data) => boolean {
  const read = readerOf(path);
  return (item) => (wanted.length === 0 ? isTruthy(read(item)) : equals(read(item), wanted[0]));
}

function sorted(list: Data, keyOf: (item: Data) => Data): Data[] {
  const keyed = itemsOf(list).map((item) => ({ item, key: keyOf(item) }));
  const order = (a: (typeof keyed)[number], b: typeof a) => {
    spend(2);
    return sortOrder(a.key, b.key);
  };
  return keyed.sort(order).map(({ item }) => item);
}

function lowered(value: Data): Data {
  if (typeof value !== 'string') return value;
  spendOnText(value);
  return value.toLowerCase();
}

function uniq(list: Data, path: Data): Data[] {
  const [read, seen] = [readerOf(path), new Set<string>()];
  return itemsOf(list).filter((item) => {
    const key = jsonOf(read(item));
    spendOnLookUp(key, seen.size);
    return !seen.has(key) && seen.add(key);
  });
}

function slice(value: Data, from: Data, length: Data): Data {
  const cut = <Item>(items: Item[]) => {
    const start = integerOf(from) < 0 ? items.length + integerOf(from) : integerOf(from);
    return start < 0 ? [] : items.slice(start, start + Math.max(0, integerOf(length ?? 1)));
  };
  if (Array.isArray(value)) return cut(itemsOf(value));
  const text = textOf(value);
  spend(text.length / 2);
  return cut([...text]).join('');
}

export const LIST_FILTERS: Record<string, (list: Data, ...args: Data[]) => Data> = {
  compact(list, path) {
    const read = readerOf(path);
    return itemsOf(list).filter((item) => !isNil(read(item)));
  },
  concat: (list, more) => itemsOf(list).concat(itemsOf(more)),
  find: (list, path, ...wanted) => itemsOf(list).find(testOf(path, wanted)),
  find_index(list, path, ...wanted) {
    const place = itemsOf(list).findIndex(testOf(path, wanted));
    return place < 0 ? null : place;
  },
  first: (list) => (typeof list === 'string' ? slice(list, 0, 1) : memberOf(list, 'first')),
  has: (list, path, ...wanted) => itemsOf(list).some(testOf(path, wanted)),
  join: (list, separator) => joinList(listOf(list), textOf(separator ?? ' ')),
  last: (list) => (typeof list === 'string' ? slice(list, -1, 1) : memberOf(list, 'last')),
  map: (list, path) => itemsOf(list).map(readerOf(path)),
  reject(list, path, ...wanted) {
    const test = testOf(path, wanted);
    return itemsOf(list).filter((item) => !test(item));
  },
  reverse: (list) => itemsOf(list).toReversed(),
  size: (value) => sizeOf(value) ?? 0,
  slice,
  sort: (list, path) => sorted(list, readerOf(path)),
  sort_natural(list, path) {
    const read = readerOf(path);
    return sorted(list, (item) => lowered(read(item)));
  },
  sum: (list, path) => flattened(itemsOf(list).map(readerOf(path))).reduce<Data>(plus, 0),
  uniq,
  where: (list, path, ...wanted) => itemsOf(list).filter(testOf(path, wanted)),
};
