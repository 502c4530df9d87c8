// Finds the person that an event belongs to, in a DTO, in a platform's own object and in a publisher's data alike.
import { CREATION_FIELDS, referencesIn, visitLinkFields } from './link-fields.js';
import { parseRoughTime, type RoughTime } from './time.js';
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

/** The orders and customers that one value refers to. `field` ends with its plain names, joined by dots. */
export function keysNamedIn(field: string, value: string, isQuoted: boolean): string[] {
  const id = plainId(value);
  return id !== undefined && mayBeId(field, id, isQuoted) ? referencesIn(field).map((kind) => `${kind}/${id}`) : [];
}

type Found = Pick<Links, 'customerId' | 'emails' | 'named' | 'otherEmails'> &
  Partial<Record<'id' | 'parentId' | 'orderId' | 'number' | 'billingEmail', string>> & {
    /** The values of the {@link CREATION_FIELDS}. */
    created: (string | undefined)[];
  };

function read(data: string): Found {
  const found: Found = { emails: [], named: [], otherEmails: [], created: [] };
  visitLinkFields(data, (field, value, isQuoted) => {
    if (field.creationRank >= 0) found.created[field.creationRank] = value;
    if (value.includes('@') && EMAIL.test(value.trim())) {
      const email = plainEmail(value);
      (field.isOwnerEmail ? found.emails : found.otherEmails).push(email);
      if (field.isBillingEmail) found.billingEmail = email;
    } else if (field.matters) {
      const { own, references, tail } = field;
      const id = plainId(value);
      if (id === undefined || !mayBeId(tail, id, isQuoted)) return;
      // Shopify's own object has a `number` that counts from 1, beside the `order_number` that the customer sees.
      if (own === 'bareNumber') found.number ??= id;
      else if (own === 'id' || own === 'customerId') found[own] ??= id;
      else if (own) found[own] = id;
      for (const kind of references) found.named.push(`${kind}/${id}`);
    }
  });
  return found;
}

function keysOf(kind: string, id: string | undefined, other?: string): string[] {
  const keys = id === undefined ? [] : [`${kind}/${id}`];
  if (other !== undefined && other !== id) keys.push(`${kind}/${other}`);
  return keys;
}

function partOfCustomer(type: string): string | undefined {
  const thing = THING_CHANGED.exec(type)?.[1];
  return OF_CUSTOMER.exec(type)?.[1] ?? (thing && !OF_ACCOUNT.test(thing) ? thing : undefined);
}

/** `entityId` is left out where the event names no entity. `data` may be broken JSON. */
export function linksOf(type: string, entityId: string | undefined, data: string): Links {
  const { id, parentId, orderId, number, billingEmail, customerId: ownerId, emails, named, otherEmails } = read(data);
  const entity = plainId(entityId);
  if (entity && EMAIL.test(entity)) emails.push(plainEmail(entity));
  if (emails.length === 0 && billingEmail) emails.push(billingEmail);
  // A publisher may name the entity apart from the object, as the order of a note or the customer of an address.
  const apart = entity === id ? undefined : entity;
  const kind = kindOf(type);

  const part = partOfCustomer(type);
  if (part) {
    const customerId = ownerId ?? parentId ?? (id && apart);
    return {
      emails,
      named,
      otherEmails,
      customerId,
      keys: /group|segment|tag/.test(part) ? [] : keysOf(`customer.${part}`, id),
    };
  }
  if (/^customers?(_\w*consent)?$/.test(kind)) {
    const customerId = ownerId ?? id ?? entity;
    return { emails, named, otherEmails, subject: 'customer', customerId, keys: keysOf('customer', customerId, apart) };
  }
  if (/^orders?$/.test(kind)) {
    // An event is of one order. With two ids it would join two people's orders, and an erasure would take both.
    const alias = apart === ownerId ? undefined : apart;
    const own = orderId ?? (OF_ORDER.test(type) ? (alias ?? id) : (id ?? alias));
    const keys = [...keysOf('order', own), ...keysOf('number', number)];
    (own === alias ? named : keys).push(...keysOf('alias', alias));
    return { emails, named, otherEmails, subject: 'order', customerId: ownerId, keys };
  }
  return { emails, named, otherEmails, customerId: ownerId, keys: PART.test(kind) ? keysOf(kind, id, entity) : [] };
}

export const idOfKey = (key: string): string => key.slice(key.indexOf('/') + 1);

export const isCustomerKey = (key: string): boolean => key.startsWith('customer/');

/** Two sales channels may give out the same number, so it counts only where there is no id. So does an alias. */
export function firmestKeys(keys: string[]): string[] {
  const ids = keys.filter((key) => !/^(number|alias)\//.test(key));
  return ids.length > 0 ? ids : keys;
}

/** The orders that an event refers to. */
export const ordersNamedBy = ({ named }: Pick<Links, 'named'>): string[] =>
  firmestKeys([...new Set(named.filter((key) => !isCustomerKey(key)))]);

/** Whether it is a shipment, an invoice or the like that gives its order's id. Its own may be counted for each order. */
export const isPartWithOrderId = ({ subject, named }: Pick<Links, 'subject' | 'named'>): boolean =>
  !subject && named.some((key) => key.startsWith('order/'));

/** When the thing that an event is about was made, if its `data` says so. */
export const creationIn = (data: string): RoughTime | undefined =>
  read(data)
    .created.map((text, rank) => text && parseRoughTime(text, CREATION_FIELDS[rank]!.endsWith('gmt')))
    .find((time) => typeof time === 'object');
