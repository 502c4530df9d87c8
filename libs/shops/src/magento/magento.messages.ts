import { kindOf, LIMITS, plainName, type Source } from '#contracts';
import { SYNCED_KINDS, type Content, type Mention, type ShopMessage } from '../adapter.js';
import { MessageFault } from '../faults.js';
import type { Fields } from '../reading/fields.js';
import { readFields } from '../reading/json.js';
import { foreign, ownName, topicTable } from '../reading/topics.js';
import { asyncEvent, MAGE_OS_TOPICS } from './magento.mage-os.js';

/** Observers name their messages as Cartwire names its events. */
const OBSERVER_TOPICS = topicTable({
  'order.placed': ['order', 'created'],
  'order.updated': ['order'],
  'order.paid': ['order', 'paid'],
  'order.shipped': ['order', 'shipped'],
  'order.refunded': ['order', 'refunded'],
  'order.cancelled': ['order', 'cancelled'],
  'order.deleted': ['order', 'deleted'],
  'product.created': ['product', 'created'],
  'product.updated': ['product'],
  'product.deleted': ['product', 'deleted'],
  'inventory.updated': ['product', 'stock'],
  'customer.deleted': ['customer', 'deleted'],
});

/** The name under which a hand-written observer has put a field: `entityId` and `Entity-ID` mean `entity_id`. */
const spelling = (value: unknown, name: string): string | undefined =>
  typeof value === 'object' && value !== null
    ? Object.keys(value).find((key) => plainName(key) === plainName(name))
    : undefined;

/** Whether parsed JSON is an observer's message, perhaps still inside the string that Magento's queue wraps it in. */
export function isThinMessage(value: unknown): boolean {
  if (typeof value === 'string') return /^\s*\{/.test(value) && /"event[\s_-]?type"/i.test(value);
  if (Array.isArray(value)) return isThinMessage(value[0]);
  if (typeof value !== 'object' || value === null || 'data' in value) return false;
  return spelling(value, 'event_type') !== undefined;
}

export function read(message: ShopMessage, source: Source): Mention[] {
  const body = readFields(message.body, 'body');
  if (Array.isArray(body.value) && body.value.length > LIMITS.eventsPerRequest)
    throw new MessageFault('too_many_events', `An array may hold ${LIMITS.eventsPerRequest} messages`);
  return (Array.isArray(body.value) ? body.list() : [body]).flatMap((given) => {
    const one = typeof given.value === 'string' ? readFields(given.value, given.path) : given;
    return one.has('data') ? asyncEvent(one, message, source) : thinMessage(one);
  });
}

function thinMessage(from: Fields): Mention {
  const field = (name: string) => spelling(from.value, name) ?? name;
  const topic = from.word(field('event_type')) ?? from.missing('event_type');
  const meaning = MAGE_OS_TOPICS.get(topic) ?? OBSERVER_TOPICS.get(topic);
  if (from.text(field('entity_id')) === '0')
    throw new MessageFault(
      'unsaved_entity',
      'entity_id is 0: the observer ran before the entity was saved, as sales_order_place_after does. ' +
        "Observe sales_order_save_commit_after, or the entity's own *_save_commit_after, in its place",
    );
  const id = from.id(field('entity_id'));
  const occurredAt = from.time(field('occurred_at'));
  const eventId = from.text(field('event_id')) ?? from.text('id');
  const views = [from.text(field('store_code')), from.text(field('store_id'))].filter((view) => view !== null);
  const type = ownName(topic);
  const kind = SYNCED_KINDS.find((one) =>
    meaning ? one === meaning.kind : one === kindOf(type) && type.split('.').length === 2,
  );

  const content: Content = kind
    ? { form: meaning?.deleted ? 'deleted' : 'thin', kind, id }
    : foreign(topic, from, field('entity_id'));
  if (!eventId && !occurredAt) from.missing('occurred_at');
  return {
    evidence: meaning?.evidence,
    ownType: kind && !meaning ? type : undefined,
    key: `${type}/${eventId ?? `${id}/${occurredAt}`}`,
    occurredAt,
    views: views.length > 0 ? views : undefined,
    content,
  };
}
