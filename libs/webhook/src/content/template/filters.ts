import { isEmpty } from './comparisons.js';
import { LIST_FILTERS } from './list-filters.js';
import { NUMBER_FILTERS } from './numbers.js';
import { TEXT_FILTERS } from './text-filters.js';
import { Captured, dataOf, Encoded, isNil, jsonOf, textOf, type Data, type Value } from './values.js';

export type Filter = (value: Value, ...args: Data[]) => Value;

const json = (value: Data) => new Encoded(jsonOf(value), 'json');

const ON_DATA: Record<string, (value: Data, ...args: Data[]) => Value> = {
  ...TEXT_FILTERS,
  ...LIST_FILTERS,
  ...NUMBER_FILTERS,
  json,
  jsonify: json,
};

function orDefault(value: Value, fallback: Data, allowsFalse: Data): Value {
  const data = dataOf(value);
  return isNil(data) || isEmpty(data) || (data === false && allowsFalse !== true) ? fallback : value;
}

/** A filter makes plain text of what was escaped or captured, so its result is escaped again. Only `default` and `raw` pass it on. */
export const FILTERS = new Map<string, Filter>([
  ...Object.entries(ON_DATA).map(([name, filter]): [string, Filter] => [
    name,
    (value, ...args) => filter(dataOf(value), ...args),
  ]),
  ['default', orDefault],
  ['raw', (value) => (value instanceof Captured ? value : new Encoded(textOf(value), 'raw'))],
]);
