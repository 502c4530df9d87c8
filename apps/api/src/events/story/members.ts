// Decides which of some events tell one order's story.
import { builtInEntries, creationIn, firmestKeys, isPartWithOrderId, ordersNamedBy, type Links } from '#contracts';

export interface Linked {
  /** Null for a publisher's event. */
  source: string | null;
  links: Links;
  data: string;
}

const isOfOrder = (key: string) => /^(order|number)\//.test(key);

/** Whether an event's story is that of an order, and not of a product or a customer of its own. */
export const leadsToOrder = (type: string, links: Links): boolean =>
  links.subject
    ? links.subject === 'order'
    : links.keys.some((key) => !key.startsWith('customer')) ||
      (!builtInEntries().has(`${type}@1`) && ordersNamedBy(links).length === 1);

/** The order's own events, those that name it, and the other events of the same shipment, invoice or payment. */
function linkedTo<Event extends Linked>(first: Event, events: readonly Event[]) {
  const members = new Set<Event>();
  const keys = new Set<string>();
  const isKnown = (key: string) => keys.has(key);
  const has = (pattern: RegExp) => [...keys].some((key) => pattern.test(key));
  const add = (event: Event) => {
    members.add(event);
    event.links.keys.forEach((key) => keys.add(key));
    // A shipment leads to its order. A payout, which names many, leads to none.
    const orders = ordersNamedBy(event.links);
    if (orders.length === 1 && ![...keys].some(isOfOrder)) keys.add(orders[0]!);
  };
  const belongs = ({ links }: Event): boolean => {
    if (links.subject === 'customer') return false;
    if (isPartWithOrderId(links) && has(/^order\//)) return ordersNamedBy(links).some(isKnown);
    if (!links.subject) return [...links.keys, ...ordersNamedBy(links)].some(isKnown);
    const own = has(/^order\//) ? firmestKeys(links.keys) : links.keys;
    return [...own, ...links.named.filter((key) => key.startsWith('alias/'))].some(isKnown);
  };
  add(first);
  // An order that is known by its number gives its id, which tells its invoice 1 from another order's.
  const ordersFirst = events.toSorted((a, b) => Number(!a.links.subject) - Number(!b.links.subject));
  for (let count = 0; count < members.size;) {
    count = members.size;
    for (const event of ordersFirst) if (!members.has(event) && belongs(event)) add(event);
  }
  return { members: [...members], keys: [...keys] };
}

/**
 * Each source of a store has its own order 1. A publisher's events, such as an ERP's, may be about any of them, unless
 * they give the order another number. A source that was set up anew for the same shop tells the same time of creation.
 */
export function ofOneShop<Event extends Linked>(first: Event, events: readonly Event[]): Event[] {
  const orders = new Map<string | null, { number?: string; createdAt?: number }>();
  for (const { source, links, data } of [first, ...events].filter(({ links }) => links.subject === 'order')) {
    const { number = links.keys.find((key) => key.startsWith('number/')), createdAt = creationIn(data)?.stated } =
      orders.get(source) ?? {};
    orders.set(source, { number, createdAt });
  }
  const fitsPublisher = (source: string | null) => {
    const [own, published] = [orders.get(source)?.number, orders.get(null)?.number];
    return !own || !published || own === published;
  };
  const mayBeHome = (source: string | null) => source && (first.links.subject !== 'order' || fitsPublisher(source));
  const home = first.source ?? events.map(({ source }) => source).find(mayBeHome) ?? null;
  const createdAt = orders.get(home)?.createdAt;
  return events.filter(({ source, links }) =>
    source === null
      ? links.subject !== 'order' || fitsPublisher(home)
      : source === home || (createdAt !== undefined && orders.get(source)?.createdAt === createdAt),
  );
}

/** The story that `first` is part of, and the keys by which further events may belong to it. */
export const orderStory = <Event extends Linked>(first: Event, events: readonly Event[]) =>
  linkedTo(first, ofOneShop(first, linkedTo(first, events).members));
