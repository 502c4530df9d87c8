// The fields of an event that a viewer may read, by their plain names. A field that is not here is masked.
import { builtInEntries, IN_ARRAY, kindOf, NOTICE_DATA, plainName, scalarsIn } from '#contracts';
import { withoutPathSecrets } from '#webhook';
import { isKnown, maskText } from './text.js';

/** Whether a value is what its field's name promises. */
type Shape = (value: string) => boolean;

const shaped =
  (pattern: RegExp): Shape =>
  (value) =>
    pattern.test(value);
const oneOf = (names: string) => new RegExp(`^(${names.trim().split(/\s+/).join('|')})$`);

export const isId: Shape = (value) => /^(?=.*\d)[\w#:/.-]{1,100}$/.test(value) || isKnown(value);
export const isTime = shaped(/^\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.+Z-]*$/);
const isAmount = shaped(/^-?\d+(\.\d+)?$/);
const isFlag = shaped(/^(true|false|0|1)$/);
const isWording: Shape = (value) => maskText(value) === value;
/** What the shop itself has written, such as a product's name. */
export const isLabel = shaped(/^[^@]{1,255}$/);

const GOODS = 'lines lineitems parts variants product';
/** Any list may be called `items`, also one of guests or of addresses, so their names are not believed. */
const LINES = `${GOODS} items`;
const TRACKING = 'tracking tracks';
const METHODS = 'paymentmethod shippingmethod';
const ADDRESSES = 'billing shipping billingaddress shippingaddress defaultaddress addresses';

/** Only inside these is a name believed: `passport.id` and `card.number` are masked. */
const CONTAINERS = oneOf(`object platformobject order ${LINES} ${TRACKING} ${METHODS} payments transactions refunds?
  shipments? fulfillments deliveries taxlines shippinglines price datarequest problems`);

const TIMES = oneOf('(created|updated|cancelled|closed|processed|paid|shipped)at date(created|modified|paid)(gmt)?');

const ANYWHERE: [RegExp, Shape][] = [
  [
    oneOf(`(entity|parent|order|customer|product|variant|variation|item|line|lineitem|inventory|inventoryitem)?id
      (location|store|shop|refund|shipment|fulfillment|invoice|payment|transaction|listing)id orders(toredact|requested)`),
    isId,
  ],
  [oneOf('ordernumber (order)?incrementid track(ing)?(number|code)s?'), isLabel],
  [TIMES, isTime],
  [
    oneOf(`(base)?(grand|sub|discount|shipping|fee|tax|refunded|rounding|row)?total total(price|tax|discounts)
      (unit|regular|subtotal)?price (tax|discount|shipping)?amount amount(total|net) taxrate (stock)?quantity qty(ordered)?`),
    isAmount,
  ],
  [oneOf('test instock pricesincludetax taxesincluded erased'), isFlag],
  [oneOf('(platform|payment|financial|fulfillment|stock|previous)?status'), isWording],
  [oneOf('currency (order)?currencycode'), shaped(/^[A-Z]{3}$/)],
  [oneOf('sku productnumber barcode carrier trackingcompany'), isLabel],
];

/** By the member that holds the field. At the top of an event, that is the event's kind. */
const WITHIN: [parent: RegExp, name: RegExp, Shape][] = [
  [oneOf(`orders? customer ${TRACKING}`), /^number$/, isLabel],
  [oneOf('orders?'), /^name$/, shaped(/^#?[A-Z-]*\d+[A-Z-]*$/)],
  [oneOf(`products listing ${GOODS}`), /^(name|title|label)$/, isLabel],
  // The name of a payment, or of a means of payment, may be its holder's.
  [oneOf('payments'), /^method$/, isLabel],
  [oneOf(METHODS), /^(code|method)$/, isLabel],
  [oneOf('shippingmethod'), /^name$/, isLabel],
];

/** Of a customer or an address, this alone is shown. */
const PERSONAL: [parent: RegExp, name: RegExp, Shape][] = [
  [oneOf('(order)?customer'), /^(customer|entity)?id$/, isId],
  [oneOf(ADDRESSES), /^country(code|id)?$/, shaped(/^[A-Z]{2}$/)],
];

const NOTICES: [RegExp, Shape][] = [
  // A chat's webhook has its secret in the path of its URL.
  [/^url$/, (value) => withoutPathSecrets(value) === value],
  [oneOf('name description platform reason code severity deadlettered since'), () => true],
  [/^message$/, isWording],
];

/** Whether a viewer may read the value at a path of an event's `data`. */
export function isHarmless(type: string, path: readonly string[], value: string): boolean {
  const names = path.filter((name) => name !== IN_ARRAY);
  const name = names.pop() ?? '';
  const parent = names.pop() ?? 'object';
  if (!names.every((outer) => CONTAINERS.test(outer))) return false;
  const fitsIn = (holder: string, rules: typeof WITHIN) =>
    rules.some(([within, field, fits]) => within.test(holder) && field.test(name) && fits(value));
  if (!CONTAINERS.test(parent)) return fitsIn(parent, PERSONAL);
  const fields = Object.hasOwn(NOTICE_DATA, type) ? [...ANYWHERE, ...NOTICES] : ANYWHERE;
  return (
    fields.some(([field, fits]) => field.test(name) && fits(value)) ||
    fitsIn(parent.endsWith('object') ? kindOf(type) : parent, WITHIN)
  );
}

const LISTED_NAMES = [
  CONTAINERS,
  ...[...ANYWHERE, ...NOTICES].map(([name]) => name),
  ...[...WITHIN, ...PERSONAL].flatMap(([parent, name]) => [parent, name]),
];

/** The fields of the built-in types. */
function builtInNames(): Set<string> {
  const names = new Set<string>();
  for (const { schema } of builtInEntries().values())
    for (const { path, form } of scalarsIn(JSON.stringify(schema)))
      if (form === 'name' && path.at(-2) === 'properties') names.add(path.at(-1)!);
  return names;
}

let builtIn: Set<string> | undefined;

/** Whether a viewer may read a key. A key can be data too, as in a map of guests by name, so it must be a known one. */
export function isHarmlessKey(key: string): boolean {
  builtIn ??= builtInNames();
  const name = plainName(key);
  return builtIn.has(name) || LISTED_NAMES.some((listed) => listed.test(name)) || isKnown(key);
}
