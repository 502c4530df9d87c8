import { hash } from 'node:crypto';
import type { Change, Content, ShopMessage, SyncedKind } from '../adapter.js';
import { CREATION_TYPES, ownName } from '../events/types.js';
import type { Fields } from '../reading/fields.js';
import { readFields } from '../reading/json.js';

/** An order being edited is written under another version, and is nobody's business until it is saved. */
const LIVE_VERSION = '0fa91ce3e96a4bc2be4bd9ce752c3425';
/** Members that would let a receiver act as the customer or the shop. */
const CREDENTIALS = new Set(['contextToken', 'resetUrl', 'confirmUrl', 'url', 'hash', 'accessKey', 'secretAccessKey']);

const TYPES = new Map(
  Object.entries({
    'checkout.order.placed': 'order.placed',
    'state_enter.order_transaction.state.paid': 'order.paid',
    'state_enter.order_transaction.state.refunded': 'order.refunded',
    'state_enter.order_transaction.state.refunded_partially': 'order.refunded',
    'state_enter.order_delivery.state.shipped': 'order.shipped',
    'state_enter.order_delivery.state.shipped_partially': 'order.shipped',
    'state_enter.order.state.cancelled': 'order.cancelled',
    'checkout.customer.register': 'customer.created',
    'checkout.customer.guest_register': 'customer.created',
    'checkout.customer.deleted': 'customer.deleted',
  }),
);

type Told = Pick<Change, 'type' | 'content' | 'views'> & { part: string };

export function read(message: ShopMessage): Change[] {
  const body = readFields(message.body, 'body');
  const data = body.at('data');
  const topic = data.word('event') ?? data.missing('event');
  const payload = data.at('payload');
  // The body's timestamp changes with every attempt.
  const eventId = body.at('source').text('eventId') ?? hash('sha256', data.json);
  const occurredAt = body.time('timestamp');
  const isWrite = /^\w+\.(written|deleted)$/.test(topic);
  const changes = isWrite ? written(topic, payload) : [businessEvent(topic, payload)];
  return changes.map(({ part, ...told }) => ({ ...told, key: `${eventId}/${part}`, occurredAt }));
}

function written(topic: string, payload: Fields): Told[] {
  const [name, verb] = topic.split('.') as [string, string];
  const kind = Object.hasOwn(CREATION_TYPES, name) ? (name as SyncedKind) : undefined;
  return payload.list().flatMap((entry): Told | [] => {
    const primaryKey = entry.at('primaryKey');
    const isComposite = typeof primaryKey.value === 'object';
    const version = entry.word('versionId') ?? (isComposite ? primaryKey.word('versionId') : null);
    if ((version ?? LIVE_VERSION) !== LIVE_VERSION) return [];
    if (!kind) {
      const id = isComposite ? undefined : entry.id('primaryKey');
      const content: Content = { form: 'foreign', id, json: entry.json };
      return { type: ownName(topic), part: id ?? JSON.stringify(primaryKey.value), content };
    }
    const id = isComposite ? primaryKey.id() : entry.id('primaryKey');
    const operation = entry.word('operation');
    if (verb === 'deleted' || operation === 'delete')
      return { type: `${kind}.deleted`, part: id, content: { form: 'deleted', id } };
    const type = operation === 'insert' ? CREATION_TYPES[kind] : `${kind}.updated`;
    return { type, part: id, content: { form: 'thin', kind, id } };
  });
}

function businessEvent(topic: string, payload: Fields): Told {
  const known = TYPES.get(topic) ?? (topic.startsWith('state_enter.order') ? 'order.updated' : undefined);
  const type = known ?? ownName(topic);
  const kind = (['order', 'customer'] as const).find((name) => (known ? known.startsWith(name) : payload.has(name)));
  if (!kind) {
    const view = payload.text('salesChannelId');
    const json = JSON.stringify(payload.value ?? {}, (key, value: unknown) =>
      CREDENTIALS.has(key) ? undefined : value,
    );
    return { type, part: '', views: view ? [view] : undefined, content: { form: 'foreign', id: undefined, json } };
  }
  const fields = payload.at(kind);
  const id = fields.id();
  const view = fields.text('salesChannelId');
  const content: Content =
    type === 'customer.deleted' ? { form: 'deleted', id } : { form: 'whole', kind, entity: { fields } };
  return { type, part: id, views: view ? [view] : undefined, content };
}
