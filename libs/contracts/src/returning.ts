// Tells erased data that comes back from what the same person does anew.
import { hash } from 'node:crypto';
import { ERASURE_REQUEST_TYPE } from './erasure.js';
import { creationIn, firmestKeys, isCustomerKey, linksOf, plainEmail, type Links } from './links.js';
import { addressesIn } from './email-addresses.js';
import { kindOf } from './topics.js';

export interface Incoming {
  type: string;
  /** Left out where the event names no entity. */
  entityId?: string;
  data: string;
  /** The time that a publisher has given the event, in milliseconds. A shop's says only when it sent its message. */
  datedAt?: number;
}

/** When the thing with a key was erased in the event's shop, in milliseconds. */
export type ErasedAt = (key: string) => number | undefined;

/** Shops give their times in whole seconds. */
const PRECISION_MS = 1000;
const BARE_OBJECT = /^\{"object":\{"id":"?[\w-]+"?\}\}$/;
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

const addressKeysOf = (email: string) => [`email/${email}`, `guest/${email}`];

/** The keys under which an erasure has remembered the person that an event belongs to. */
export const ownerKeysOf = ({ customerId, emails }: Pick<Links, 'customerId' | 'emails'>): string[] =>
  customerId ? [`customer/${customerId}`, ...emails.map((email) => `email/${email}`)] : emails.flatMap(addressKeysOf);

function latestOf(keys: string[], erasedAt: ErasedAt): number | undefined {
  const times = keys.flatMap((key) => erasedAt(key) ?? []);
  return times.length > 0 ? Math.max(...times) : undefined;
}

/** What was erased of that which an event brings: an order, with what belongs to it, or else a person. */
export function erasedIn(event: Incoming, erasedAt: ErasedAt): 'order' | 'person' | undefined {
  const { type, entityId, data } = event;
  if (isBareDeletion(event) || (PRIVACY_REQUESTS.includes(type) && !data.includes('@'))) return undefined;
  const links = linksOf(type, entityId, data);
  const { subject, keys, named } = links;
  const orders = subject ? [] : firmestKeys(named.filter((key) => !isCustomerKey(key)));
  if (latestOf(orders, erasedAt)) return 'order';
  const isOfOrder = subject === 'order' || orders.length > 0;
  const found = isOfOrder ? 'order' : 'person';

  const owner = ownerKeysOf(links);
  const person =
    owner.length > 0
      ? owner
      : [...named.filter(isCustomerKey), ...addressesIn(data).map(plainEmail).flatMap(addressKeysOf)];
  const personErased = latestOf(person, erasedAt);
  // The id of a shipment or a payment is unique only to its sender, so it does not count against another owner or order.
  const isOthers = !subject && (orders.length > 0 || (owner.length > 0 && !personErased));
  const ownKeys = keys.length === 0 ? [contentKeyOf(event)] : isOthers ? [] : firmestKeys(keys);
  const ownErased = latestOf(ownKeys, erasedAt);
  // An entity that was made after the erasure only shares its id with the erased one.
  if (ownErased) return isOlderThanErasure(creationIn(data) ?? 0, ownErased) ? found : undefined;
  if (!personErased) return undefined;

  const time = creationIn(data) ?? event.datedAt;
  if (time !== undefined) return isOlderThanErasure(time, personErased) ? found : undefined;
  // An order or an account whose id was not erased is a new one.
  return isOfOrder || (subject && keys.length > 0) ? undefined : found;
}

/** The erased addresses that somebody else's event brings back. */
export const erasedMentionsIn = (event: Incoming, erasedAt: ErasedAt): string[] =>
  erasedAt(mentionKeyOf(event))
    ? addressesIn(event.data)
        .map(plainEmail)
        .filter((email) => latestOf(addressKeysOf(email), erasedAt))
    : [];
