// Tells erased data that comes back from what the same person does anew.
import { hash } from 'node:crypto';
import { ERASURE_REQUEST_TYPE } from './erasure.js';
import { creationIn, firmestKeys, isCustomerKey, linksOf, ordersNamedBy, plainEmail, type Links } from './links.js';
import { addressesIn, AddressMatcher } from './email-addresses.js';
import { personalSpans } from './personal-spans.js';
import { parseRoughTime } from './time.js';
import { domainTopicOf, kindOf } from './topics.js';

export interface Incoming {
  type: string;
  /** Left out where the event names no entity. */
  entityId?: string;
  data: string;
  /** The time that a publisher has given the event. A shop's says only when it sent its message. */
  datedAt?: string;
  isOfSource?: boolean;
}

/** What an event brings back: an order with what belongs to it, a person, or just an address in somebody else's event. */
export type Returned = 'order' | 'person' | 'mention';

/** When the thing with a key was erased in the event's shop, in milliseconds. */
export type ErasedAt = (key: string) => number | undefined;

/** Shops give their times in whole seconds. */
const PRECISION_MS = 1000;
const BARE_OBJECT = /^\{"object":\{"id":"?[\w-]+"?\}\}$/;
/** Things that exist only for an order, whether or not their events name it. */
const FOR_AN_ORDER = /^(shipment|fulfillment|refund|invoice|payment|transaction|return)s?\//;
const PRIVACY_REQUESTS = [ERASURE_REQUEST_TYPE, 'customers.data_request'];

export const isOlderThanErasure = (time: number, erasedAt: number): boolean => time + PRECISION_MS <= erasedAt;

export const isDeletion = (type: string): boolean => /\.deleted?$/.test(type);

/** A deletion that is told by its id alone. Receivers erase their own copies by it. */
export const isBareDeletion = ({ type, entityId = '', data }: Incoming): boolean =>
  isDeletion(type) && BARE_OBJECT.test(data) && !entityId.includes('@');

/** Stands for an event that has no key among its links. */
export const contentKeyOf = ({ type, entityId = '', data }: Incoming): string =>
  `content/${type}/${entityId}/${hash('sha256', data)}`;

/** Stands for somebody else's order, or the like, in which an erased address was blanked. */
export const mentionKeyOf = (event: Incoming): string =>
  `mention/${event.entityId === undefined ? contentKeyOf(event) : `${kindOf(event.type)}/${event.entityId}`}`;

/** Stands for a source's order or account that publishers had not told of, and with `email` for an address of it. */
export const addressedKeyOf = (key: string, email = ''): string => `addressed/${key}\n${email}`;

const addressKeysOf = (email: string) => [`email/${email}`, `guest/${email}`];

/** The keys under which an erasure has remembered the person that an event belongs to. */
export const ownerKeysOf = ({ customerId, emails }: Pick<Links, 'customerId' | 'emails'>): string[] =>
  customerId ? [`customer/${customerId}`, ...emails.map((email) => `email/${email}`)] : emails.flatMap(addressKeysOf);

function latestOf(keys: string[], erasedAt: ErasedAt): number | undefined {
  let latest: number | undefined;
  for (const key of keys) {
    const time = erasedAt(key);
    if (time !== undefined) latest = Math.max(latest ?? time, time);
  }
  return latest;
}

/** A publisher may count its orders and accounts apart from the store's source. Another person's address shows that. */
function withoutNamesakes({ isOfSource }: Incoming, { emails }: Links, erasedAt: ErasedAt): ErasedAt {
  if (isOfSource || emails.length === 0) return erasedAt;
  const hasAddressOf = (key: string) =>
    emails.some((email) => latestOf([addressedKeyOf(key, email), ...addressKeysOf(email)], erasedAt));
  return (key) => {
    const time = erasedAt(key);
    return time && erasedAt(addressedKeyOf(key)) && !hasAddressOf(key) ? undefined : time;
  };
}

/** When each person was erased whom an event without an owner names. Beside erased accounts alone, no address counts. */
function peopleIn({ data }: Incoming, { named }: Links, erasedAt: ErasedAt): (number | undefined)[] {
  const accounts = named.filter(isCustomerKey).map(erasedAt);
  if (accounts.length > 0 && !accounts.includes(undefined)) return accounts;
  return [...accounts, ...addressesIn(data).map((email) => latestOf(addressKeysOf(plainEmail(email)), erasedAt))];
}

/** It is `mention` also for an event that is only in part of the erased: it has other people or other orders too. */
function judge(event: Incoming, links: Links, erasedAt: ErasedAt): Returned | undefined {
  const { type, data, datedAt } = event;
  const { subject, keys } = links;
  const owner = ownerKeysOf(links);
  const isOfProduct = owner.length === 0 && domainTopicOf(type) === 'events.product';
  const orders = subject ? [] : ordersNamedBy(links);
  const erasedOrders = orders.filter(erasedAt).length;
  if (erasedOrders > 0 && erasedOrders === orders.length && !isOfProduct) return 'order';
  const isOfOrder = subject === 'order' || orders.length > 0;
  const found = isOfOrder ? 'order' : 'person';

  const people = owner.length > 0 ? [latestOf(owner, erasedAt)] : peopleIn(event, links, erasedAt);
  const personErased = people.reduce((latest: number, time) => Math.max(latest, time ?? 0), 0);
  // The id of a shipment or a payment is unique only to its sender, so it does not count against another owner or order.
  const isOthers = !subject && (orders.length > 0 || (owner.length > 0 && !personErased));
  const ownErased = latestOf(keys.length === 0 ? [contentKeyOf(event)] : isOthers ? [] : firmestKeys(keys), erasedAt);
  if (!ownErased && !personErased) return erasedOrders > 0 ? 'mention' : undefined;

  const created = creationIn(data);
  const time = created ?? (datedAt === undefined ? undefined : parseRoughTime(datedAt));
  // An entity that was made after the erasure only shares its id with the erased one, and a later event its content.
  if (ownErased)
    return isOlderThanErasure((keys.length > 0 ? created : time)?.earliest ?? 0, ownErased) ? found : undefined;
  // Without a date, an order, an account or a shipment whose id was not erased is a new one.
  const isNew = time
    ? !isOlderThanErasure(time.latest, personErased)
    : isOfOrder || keys.some((key) => subject !== undefined || FOR_AN_ORDER.test(key));
  if (isNew) return erasedOrders > 0 ? 'mention' : undefined;
  return isOfProduct || people.includes(undefined) ? 'mention' : found;
}

const erasedAddressesIn = (data: string, erasedAt: ErasedAt): string[] =>
  [...new Set(addressesIn(data).map(plainEmail))].filter((email) => latestOf(addressKeysOf(email), erasedAt));

const erasedSpansIn = (data: string, erasedAt: ErasedAt): number[] =>
  personalSpans(data, new AddressMatcher(erasedAddressesIn(data, erasedAt)), (key) => erasedAt(key) !== undefined);

/** `mention` for somebody else's order, or the like, in which an erased address was blanked and is back. */
export const mentionIn = (event: Incoming, erasedAt: ErasedAt): 'mention' | undefined =>
  erasedAt(mentionKeyOf(event)) && erasedAddressesIn(event.data, erasedAt).length > 0 ? 'mention' : undefined;

/** What was erased of that which an event brings. */
export function erasedIn(event: Incoming, erasedAt: ErasedAt): Returned | undefined {
  const { type, entityId, data } = event;
  if (isBareDeletion(event) || (PRIVACY_REQUESTS.includes(type) && !data.includes('@'))) return undefined;
  const links = linksOf(type, entityId, data);
  const returned = judge(event, links, withoutNamesakes(event, links, erasedAt));
  if (returned === 'mention') return erasedSpansIn(data, erasedAt).length > 0 ? returned : undefined;
  return returned ?? mentionIn(event, erasedAt);
}

/** JSON text with stars in the place of erased addresses, and of the names and streets that go with them. */
export function blanked(data: string, erasedAt: ErasedAt): string {
  const bytes = Buffer.from(data);
  const spans = erasedSpansIn(data, erasedAt);
  for (let at = 0; at < spans.length; at += 2) bytes.fill('*', spans[at], spans[at]! + spans[at + 1]!);
  return bytes.toString();
}
