import { hash } from 'node:crypto';
import { headerIn, type Adapter, type Change, type ShopMessage } from '../adapter.js';
import { contentOf } from '../events/content.js';
import { isDeletion, milestonesOf, ownName } from '../events/types.js';
import { MessageFault } from '../faults.js';
import type { Fields } from '../reading/fields.js';
import { readFields } from '../reading/json.js';
import { signatureFault } from '../signature.js';
import { connect } from './woocommerce.api.js';
import { customer, listing, product } from './woocommerce.catalog.js';
import { order } from './woocommerce.order.js';

const TOPIC = 'x-wc-webhook-topic';
const DELIVERY_ID = 'x-wc-webhook-delivery-id';
/** An update this soon after a payment or a completion is the one that tells of it. */
const NEWS_MS = 3600_000;
const MILESTONE_TIMES = new Map([
  ['order.paid', 'date_paid_gmt'],
  ['order.shipped', 'date_completed_gmt'],
]);

const TYPES = new Map(
  Object.entries({
    'order.created': 'order.placed',
    'order.updated': 'order.updated',
    'order.restored': 'order.updated',
    'order.deleted': 'order.deleted',
    'product.created': 'product.created',
    'product.updated': 'product.updated',
    'product.restored': 'product.updated',
    'product.deleted': 'product.deleted',
    'product.published': 'listing.status_changed',
    'customer.created': 'customer.created',
    'customer.updated': 'customer.updated',
    'customer.deleted': 'customer.deleted',
  }),
);

function read(message: ShopMessage): Change[] {
  const topic = headerIn(message, TOPIC)?.toLowerCase();
  if (!topic) throw new MessageFault('invalid_topic', `The header ${TOPIC} is missing`);
  const body = readFields(message.body, 'body');
  const type = TYPES.get(topic);
  if (type && !body.has('id') && body.has('code'))
    throw new MessageFault('shop_error', `WooCommerce sent an error in place of the entity: ${body.text('message')}`);
  // Orders of one second share a delivery id, so it only helps where the body has no time of its own.
  const moment = !type || isDeletion(type) ? headerIn(message, DELIVERY_ID) : '';
  const change: Change = {
    type: type ?? ownName(topic),
    key: `${topic}/${hash('sha256', message.body)}/${moment}`,
    occurredAt: null,
    content: contentOf(type, body),
  };
  return topic === 'order.updated' ? [change, ...milestonesIn(body, change)] : [change];
}

/** WooCommerce has no topic for a payment, a shipment, a refund or a cancellation. */
function milestonesIn(body: Fields, update: Change): Change[] {
  const modified = Date.parse(body.time('date_modified_gmt') ?? '');
  const isOld = (type: string) => {
    const field = MILESTONE_TIMES.get(type);
    return field !== undefined && modified - Date.parse(body.time(field) ?? '') > NEWS_MS;
  };
  return milestonesOf(order({ fields: body }))
    .filter(({ type }) => !isOld(type))
    .map((milestone) => ({ ...update, ...milestone }));
}

export const woocommerce: Adapter = {
  headers: [TOPIC, DELIVERY_ID],
  credentials: ['consumer_key'],
  sendsThin: false,
  syncs: true,
  punishesErrors: true,
  isPing: ({ body }) => body.length < 40 && /^webhook_id=\d+\s*$/.test(body.toString()),
  verify: (message, { secret }) => signatureFault(message, 'x-wc-webhook-signature', 'base64', secret),
  read,
  dto: { order, product, customer, listing },
  connect,
};
