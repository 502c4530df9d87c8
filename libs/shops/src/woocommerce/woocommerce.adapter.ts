import type { Adapter } from '../adapter.js';
import { signatureFault } from '../signature.js';
import { connect } from './woocommerce.api.js';
import { customer, product } from './woocommerce.catalog.js';
import { DELIVERY_ID, read, TOPIC } from './woocommerce.messages.js';
import { milestonesOf } from './woocommerce.milestones.js';
import { order } from './woocommerce.order.js';

export const woocommerce: Adapter = {
  headers: [TOPIC, DELIVERY_ID],
  credentials: ['consumer_key'],
  sendsThin: false,
  syncs: true,
  unfilteredKinds: ['customer'],
  disablesFailingWebhooks: true,
  isPing: ({ body }) => body.length < 40 && /^webhook_id=\d+\s*$/.test(body.toString()),
  verify: (message, { secret }) => signatureFault(message, 'x-wc-webhook-signature', 'base64', secret),
  read,
  dto: { order, product, customer },
  milestonesOf,
  connect,
};
