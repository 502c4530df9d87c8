import type { Adapter } from '../adapter.js';
import { signatureFault } from '../signature.js';
import { connect } from './shopware.api.js';
import { customer, product } from './shopware.catalog.js';
import { kit } from './shopware.kit.js';
import { read } from './shopware.messages.js';
import { milestonesOf, order } from './shopware.order.js';
import { SHOP_SIGNATURE } from './shopware.registration.js';

export const shopware: Adapter = {
  headers: [],
  credentials: ['client_credentials'],
  sendsThin: true,
  syncs: true,
  disablesFailingWebhooks: true,
  verify: (message, { secret, registration }) =>
    signatureFault(message, SHOP_SIGNATURE, 'hex', registration?.secret ?? secret),
  read,
  dto: { order, product, customer },
  milestonesOf,
  viewsOf: (kind, fields) => (kind === 'product' ? undefined : [fields.text('salesChannelId') ?? []].flat()),
  kit,
  connect,
};
