import { hash } from 'node:crypto';
import type { Source, SourceSecrets } from '#contracts';
import { headerIn, type Adapter, type Content, type Mention, type ShopMessage } from '../adapter.js';
import { MessageFault } from '../faults.js';
import { Fields } from '../reading/fields.js';
import { readFields } from '../reading/json.js';
import { contentOf, topicTable } from '../reading/topics.js';
import { signatureFault } from '../signature.js';
import { connect } from './api/shopify.api.js';
import { customer, inventory, listing, product } from './shopify.catalog.js';
import { comparableOrder, comparableProduct } from './shopify.comparable.js';
import { privacyRequest, PRIVACY_TOPICS } from './shopify.privacy.js';
import { milestonesOf } from './shopify.milestones.js';
import { order } from './shopify.order.js';

const TOPIC = 'x-shopify-topic';
const WEBHOOK_ID = 'x-shopify-webhook-id';
const TRIGGERED_AT = 'x-shopify-triggered-at';

const TOPICS = topicTable({
  'orders/create': ['order', 'created'],
  'orders/updated': ['order'],
  'orders/paid': ['order', 'paid'],
  'orders/fulfilled': ['order', 'shipped'],
  'orders/partially_fulfilled': ['order', 'shipped'],
  'orders/cancelled': ['order', 'cancelled'],
  'orders/delete': ['order', 'deleted'],
  'products/create': ['product', 'created'],
  'products/update': ['product'],
  'products/delete': ['product', 'deleted'],
  'customers/create': ['customer', 'created'],
  'customers/update': ['customer'],
  'customers/enable': ['customer'],
  'customers/disable': ['customer'],
  'customers/delete': ['customer', 'deleted'],
  'inventory_levels/update': ['inventory'],
  'product_listings/add': ['listing'],
  'product_listings/remove': ['listing'],
});

/**
 * An order's webhook lacks its payments. A product's lacks whether stock is tracked, and all variants past the 100th.
 * A source that passes on Shopify's own object passes on the webhook, and so loads nothing.
 */
function contentIn(topic: string, body: Fields, { options }: Source): Content {
  if (PRIVACY_TOPICS.includes(topic)) return privacyRequest(topic, body);
  const content = contentOf(topic, TOPICS.get(topic), body);
  if (content.form === 'whole' && options.payload === 'dto' && (content.kind === 'order' || content.kind === 'product'))
    content.lacking = true;
  return content;
}

/** Webhooks that an app has made are signed with its client secret, and those made in the admin with another key. */
function verify(message: ShopMessage, { secret, credentials }: SourceSecrets): string | undefined {
  const faultUnder = (key: string) => signatureFault(message, 'x-shopify-hmac-sha256', 'base64', key);
  if (credentials?.type === 'client_credentials' && !faultUnder(credentials.client_secret)) return undefined;
  return faultUnder(secret);
}

function read(message: ShopMessage, source: Source): Mention[] {
  const topic = headerIn(message, TOPIC)?.toLowerCase();
  if (!topic) throw new MessageFault('invalid_topic', `The header ${TOPIC} is missing`);
  return [
    {
      key: headerIn(message, WEBHOOK_ID) ?? `${topic}/${hash('sha256', message.body)}`,
      occurredAt: new Fields(message.headers, { text: '', name: 'headers' }).time(TRIGGERED_AT),
      evidence: TOPICS.get(topic)?.evidence,
      content: contentIn(topic, readFields(message.body, 'body'), source),
    },
  ];
}

export const shopify: Adapter = {
  headers: [TOPIC, WEBHOOK_ID, TRIGGERED_AT],
  credentials: ['client_credentials', 'bearer'],
  sendsThin: false,
  syncs: true,
  disablesFailingWebhooks: true,
  verify,
  read,
  dto: {
    order: (entity, options) => (options.payload === 'platform' ? comparableOrder : order)(entity, options),
    product: (entity, { payload }) => (payload === 'platform' ? comparableProduct : product)(entity),
    customer,
    inventory,
    listing,
  },
  milestonesOf,
  viewsOf: (kind, fields) => (kind === 'order' ? [fields.text('source_name') ?? []].flat() : undefined),
  connect,
};
