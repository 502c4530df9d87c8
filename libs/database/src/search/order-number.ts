import { kindOf } from '#contracts';
import { textAt, visitFields } from './fields.js';

/** The best first: in Shopify's own payload, `number` is a counter that no customer sees. */
const NAMES = ['name', 'order_name', 'order_number', 'increment_id', 'number'];
const PARENTS = ['object', 'order'];
const LONGEST = 255;

/** An order's number is looked for in this much of its event. */
export const ORDER_NUMBER_BYTES = 16_384;

/** The number that the customer knows, from the `data` of an event about an order. */
export function orderNumberIn(type: string, data: Buffer): string | undefined {
  if (kindOf(type) !== 'order') return undefined;
  const numbers: string[] = [];
  visitFields(data.subarray(0, ORDER_NUMBER_BYTES), ({ name }, start, end, parents) => {
    const isOfOrder = parents.length === 1 || (parents.length === 2 && PARENTS.includes(parents[1]!.name));
    if (isOfOrder && NAMES.includes(name) && end - start <= LONGEST)
      numbers[NAMES.indexOf(name)] = textAt(data, start, end);
  });
  return numbers.find(Boolean);
}
