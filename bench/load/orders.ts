import { randomBytes, randomInt } from 'node:crypto';

const NUMBER_MARK = Buffer.from('"object":{"id":"');

const word = () => randomBytes(randomInt(3, 7)).toString('base64url');
const money = () => (randomInt(100, 30_000) / 100).toFixed(2);

/** Members of an order in the shape that Shopify gives them, of about a size and about as compressible as real ones. */
function members(bytes: number): string {
  const order = { currency: 'EUR', total_price: money(), email: `${word()}@example.com`, line_items: [] as object[] };
  while (JSON.stringify(order).length < bytes - 100)
    order.line_items.push({
      id: randomInt(1e12),
      sku: word(),
      title: `${word()} ${word()} ${word()}`,
      quantity: randomInt(1, 5),
      price: money(),
    });
  return JSON.stringify(order).slice(1);
}

/** Gives the JSON text of the order with a number. */
export function orderMaker(bytes: number): (number: number) => string {
  const variants = Array.from({ length: Math.ceil(Math.min(1500, 2e6 / bytes)) }, () => members(bytes));
  return (number) => `{"id":"${number}",${variants[number % variants.length]}`;
}

/** Gives every field of such an order another name, and keeps its number where {@link orderNumbers} finds it. */
export const ORDER_TEMPLATE = {
  content_type: 'application/json',
  body: `{%- assign order = data.object -%}
{"event":"{{ type }}","object":{"id":"{{ order.id }}","buyer":{{ order.email | downcase | json }},
"amount":{{ order.total_price }},"currency":"{{ order.currency }}","positions":[
{%- for line in order.line_items -%}
{"ref":{{ line.id }},"article":"{{ line.sku }}","text":"{{ line.title }}","count":{{ line.quantity }},"price":{{ line.price }}}
{%- unless forloop.last %},{% endunless -%}
{%- endfor -%}
]}}`,
};

/** The numbers of the orders in a webhook's body. */
export function* orderNumbers(body: Buffer, isBatch = false): Iterable<number> {
  for (let at = body.indexOf(NUMBER_MARK); at >= 0; at = body.indexOf(NUMBER_MARK, at)) {
    at += NUMBER_MARK.length;
    yield parseInt(body.toString('latin1', at, at + 12));
    if (!isBatch) return;
  }
}
