// Finds the person that an event belongs to, in a DTO, in a platform's own object and in a publisher's data alike.
import { IN_ARRAY, scalarsIn } from './scalars.js';
import { parseTime } from './time.js';
import { kindOf } from './topics.js';

/**
 * What ties an event to a person. An entity is named by a key such as `order/7`, `number/1002` or `customer/5`.
 * An `alias/` is an order's `entity_id` where that is not its id. Other orders may have the same.
 */
export interface Links {
  /** Set where the event is about an order or a customer, and not about something that belongs to one. */
  subject?: 'order' | 'customer';
  /** The keys of what it is about. */
  keys: string[];
  /** The customer that it belongs to, and their addresses in lower case. */
  customerId?: string;
  emails: string[];
  /** The orders and customers that it refers to, at any depth. */
  named: string[];
  /** The addresses in its other fields. */
  otherEmails: string[];
}

/** Things that belong to one order or one person, so that all their events are that person's. */
const PART = /^(shipment|fulfillment|refund|invoice|payment|transaction|return|cart|checkout|subscription)s?$/;
/** In `customer.address_created` and the like, `id` is not the customer's. */
const OF_CUSTOMER = /^customers?[._:-](?:.*[._:-])?(address|group|segment|note|tag|card|source|payment|subscription)/;
/** Nor is it in `customer.review_created`, whatever the thing is called, unless that is the account or one of its fields. */
const THING_CHANGED = /^customers?[._:-]([a-z]+)[._:-](?:created|added|updated|deleted|removed)$/;
const OF_ACCOUNT =
  /^(account|profile|record|data|info|detail|email|phone|name|password|stat|consent|marketing|preference)/;
/** In `order.note_added` and the like, `id` is not the order's if the event names another entity. */
const OF_ORDER =
  /^orders?[._:-](note|comment|line|item|payment|transaction|refund|shipment|fulfillment|invoice|return)s?[._:-]/;

const WRAPPERS = /^(data\.)?(payload\.|reference\.)?(object\.)?/;
const OWN_ID = /^(entity)?id$/;
const OWN_NUMBER = /^(order\.)?(ordernumber|incrementid|number)$/;
const OWN_ORDER = /^order(id|\.id|\.entityid)$/;
const OWNER_ID = /^(order\.)?(ordercustomer\.)?customer(id|\.id|\.entityid)?$/;
const OWNER_EMAIL = /^(order\.)?((order)?customer\.?|contact)?email(address)?$|^customer$/;
const BILLING_EMAIL = /^(order\.)?billing(address\.|\.)?email$/;
const REFERENCES = [
  ['order', /(^|\.)order(s|ids?|s?\.id|s?\.entityid)?$/],
  ['number', /(^|\.)orders?\.?(number|incrementid)$/],
  ['customer', /(^|\.)customer(s|ids?|s?\.id|s?\.entityid)?$/],
] as const;
/** No field of interest lies deeper, but for references, which are known by their last names. */
const DEEPEST = 7;
const LONGEST_ID = 255;

const EMAIL = /^[^\s@]{1,64}@[^\s@]{1,255}$/;
/** What shops write for a guest. */
const NOBODY = /^(0*|-1|null|none|true|false|guest|anonymous)$/i;

export const plainEmail = (email: string): string => email.trim().normalize().toLowerCase();

/** An id in one spelling, be it `gid://shopify/Order/7`, `7.0` or `#7`. Undefined for one that names nobody. */
export function plainId(written: string | undefined): string | undefined {
  if (written === undefined || written.length > LONGEST_ID) return undefined;
  const id = written.trim().replace(/^gid:\/\/shopify\/\w+\/|^#|(?<=^\d+)\.0+$/g, '');
  return NOBODY.test(id) ? undefined : id;
}

/** A field that is called `customer` may as well hold a name, `orders` a count, and `order` a place in a list. */
function mayBeId(field: string, value: string, isQuoted: boolean): boolean {
  if (!/(customer|order)s?$/.test(field)) return true;
  return /\d/.test(value) && !value.includes(' ') && (isQuoted || field.endsWith('customer'));
}

type Found = Pick<Links, 'customerId' | 'emails' | 'named' | 'otherEmails'> &
  Partial<Record<'id' | 'parentId' | 'orderId' | 'number' | 'billingEmail', string>>;

function read(data: string): Found {
  const found: Found = { emails: [], named: [], otherEmails: [] };
  for (const { path, value, form } of scalarsIn(data)) {
    if (form === 'name') continue;
    const names = path.slice(-DEEPEST);
    const field = path.length > DEEPEST ? '' : names.join('.').replace(WRAPPERS, '');
    if (value.includes('@') && EMAIL.test(value.trim())) {
      const email = plainEmail(value);
      (OWNER_EMAIL.test(field) ? found.emails : found.otherEmails).push(email);
      if (BILLING_EMAIL.test(field)) found.billingEmail = email;
      continue;
    }
    const tail = names.filter((name) => name !== IN_ARRAY).join('.');
    const id = plainId(value);
    if (id === undefined || !mayBeId(tail, id, form === 'string')) continue;
    if (OWN_ID.test(field)) found.id ??= id;
    else if (field === 'parentid') found.parentId = id;
    else if (OWN_ORDER.test(field)) found.orderId = id;
    else if (OWNER_ID.test(field)) found.customerId ??= id;
    // Shopify's own object has a `number` that counts from 1, beside the `order_number` that the customer sees.
    else if (OWN_NUMBER.test(field)) found.number = field === 'number' ? (found.number ?? id) : id;
    for (const [kind, pattern] of REFERENCES) if (pattern.test(tail)) found.named.push(`${kind}/${id}`);
  }
  return found;
}

const keysOf = (kind: string, ...ids: (string | undefined)[]): string[] =>
  [...new Set(ids)].flatMap((id) => (id === undefined ? [] : `${kind}/${id}`));

function partOfCustomer(type: string): string | undefined {
  const thing = THING_CHANGED.exec(type)?.[1];
  return OF_CUSTOMER.exec(type)?.[1] ?? (thing && !OF_ACCOUNT.test(thing) ? thing : undefined);
}

/** `entityId` is left out where the event names no entity. `data` may be broken JSON. */
export function linksOf(type: string, entityId: string | undefined, data: string): Links {
  const { id, parentId, orderId, number, billingEmail, ...found } = read(data);
  const entity = plainId(entityId);
  if (entity && EMAIL.test(entity)) found.emails.push(plainEmail(entity));
  if (found.emails.length === 0 && billingEmail) found.emails.push(billingEmail);
  // A publisher may name the entity apart from the object, as the order of a note or the customer of an address.
  const apart = entity === id ? undefined : entity;
  const kind = kindOf(type);

  const part = partOfCustomer(type);
  if (part) {
    const customerId = found.customerId ?? parentId ?? (id && apart);
    return { ...found, customerId, keys: /group|segment|tag/.test(part) ? [] : keysOf(`customer.${part}`, id) };
  }
  if (/^customers?(_\w*consent)?$/.test(kind)) {
    const customerId = found.customerId ?? id ?? entity;
    return { ...found, subject: 'customer', customerId, keys: keysOf('customer', customerId, apart) };
  }
  if (/^orders?$/.test(kind)) {
    // An event is of one order. With two ids it would join two people's orders, and an erasure would take both.
    const alias = apart === found.customerId ? undefined : apart;
    const own = orderId ?? (OF_ORDER.test(type) ? (alias ?? id) : (id ?? alias));
    const keys = [...keysOf('order', own), ...keysOf('number', number)];
    (own === alias ? found.named : keys).push(...keysOf('alias', alias));
    return { ...found, subject: 'order', keys };
  }
  return { ...found, keys: PART.test(kind) ? keysOf(kind, id, entity) : [] };
}

export const idOfKey = (key: string): string => key.slice(key.indexOf('/') + 1);

export const isCustomerKey = (key: string): boolean => key.startsWith('customer/');

/** Two sales channels may give out the same number, so it counts only where there is no id. So does an alias. */
export function firmestKeys(keys: string[]): string[] {
  const ids = keys.filter((key) => !/^(number|alias)\//.test(key));
  return ids.length > 0 ? ids : keys;
}

/** The best first: WooCommerce's `date_created` is in the shop's own zone. */
const CREATION_FIELDS = ['datecreatedgmt', 'createdat', 'order.createdat', 'datecreated', 'placedat', 'orderdate'];

/** When the thing that an event is about was made, in milliseconds, if its `data` says so. */
export function creationIn(data: string): number | undefined {
  const times: (number | undefined)[] = [];
  for (const { path, value, form } of scalarsIn(data)) {
    if (form === 'name' || path.length > DEEPEST) continue;
    const rank = CREATION_FIELDS.indexOf(path.join('.').replace(WRAPPERS, ''));
    if (rank >= 0) times[rank] = parseTime(value)?.getTime();
  }
  return times.find((time) => time !== undefined);
}
