import { hash } from 'node:crypto';
import { headerIn, type Adapter, type Change, type ShopMessage } from '../adapter.js';
import { contentOf } from '../events/content.js';
import { onceKey, ownName } from '../events/types.js';
import { MessageFault } from '../faults.js';
import { Fields } from '../reading/fields.js';
import { readFields } from '../reading/json.js';
import { signatureFault } from '../signature.js';
import { connect } from './shopify.api.js';
import { customer, inventory, listing, product } from './shopify.catalog.js';
import { order } from './shopify.order.js';

const TOPIC = 'x-shopify-topic';
const WEBHOOK_ID = 'x-shopify-webhook-id';
const TRIGGERED_AT = 'x-shopify-triggered-at';
/** An update this soon after a refund is the one that the refund caused. */
const REFUND_NEWS_MS = 3600_000;

const TYPES = new Map(
  Object.entries({
    'orders/create': 'order.placed',
    'orders/updated': 'order.updated',
    'orders/paid': 'order.paid',
    'orders/fulfilled': 'order.shipped',
    'orders/partially_fulfilled': 'order.shipped',
    'orders/cancelled': 'order.cancelled',
    'orders/delete': 'order.deleted',
    'products/create': 'product.created',
    'products/update': 'product.updated',
    'products/delete': 'product.deleted',
    'customers/create': 'customer.created',
    'customers/update': 'customer.updated',
    'customers/enable': 'customer.updated',
    'customers/disable': 'customer.updated',
    'customers/delete': 'customer.deleted',
    'inventory_levels/update': 'inventory.updated',
    'product_listings/add': 'listing.status_changed',
    'product_listings/remove': 'listing.status_changed',
  }),
);

function read(message: ShopMessage): Change[] {
  const topic = headerIn(message, TOPIC)?.toLowerCase();
  if (!topic) throw new MessageFault('invalid_topic', `The header ${TOPIC} is missing`);
  const body = readFields(message.body, 'body');
  const type = TYPES.get(topic);
  const change: Change = {
    type: type ?? ownName(topic),
    key: headerIn(message, WEBHOOK_ID) ?? hash('sha256', message.body),
    occurredAt: new Fields(message.headers, { text: '', name: 'headers' }).time(TRIGGERED_AT),
    content: contentOf(type, body),
  };
  return type === 'order.updated' ? [change, ...refundIn(body, change)] : [change];
}

/** `refunds/create` does not carry the order, but the update that follows it does. */
function refundIn(body: Fields, update: Change): Change[] {
  const refund = body.list('refunds').at(-1);
  const age = Date.parse(body.time('updated_at') ?? '') - Date.parse(refund?.time('created_at') ?? '');
  if (!refund || age > REFUND_NEWS_MS || !body.word('financial_status')?.endsWith('refunded')) return [];
  return [{ ...update, type: 'order.refunded', key: onceKey(refund.id()) }];
}

export const shopify: Adapter = {
  headers: [TOPIC, WEBHOOK_ID, TRIGGERED_AT],
  credentials: ['bearer'],
  sendsThin: false,
  syncs: false,
  punishesErrors: true,
  verify: (message, { secret }) => signatureFault(message, 'x-shopify-hmac-sha256', 'base64', secret),
  read,
  dto: { order, product, customer, inventory, listing },
  viewsOf: (kind, fields) => (kind === 'order' ? [fields.text('source_name') ?? []].flat() : undefined),
  connect,
};
