import { headerIn, TOPIC_HEADER, type Adapter, type ShopMessage } from '../adapter.js';
import { signatureFault, timestampFault } from '../signature.js';
import { connect } from './magento.api.js';
import { product } from './magento.catalog.js';
import { customer } from './magento.customer.js';
import { kit } from './magento.kit.js';
import { read } from './magento.messages.js';
import { order } from './magento.order.js';
import { milestonesOf } from './magento.progress.js';

const MAGE_OS_SIGNATURE = 'x-magento-signature';
const TIMESTAMP = 'x-webhook-timestamp';

function verify(message: ShopMessage, secret: string): string | undefined {
  if (headerIn(message, MAGE_OS_SIGNATURE)) return signatureFault(message, MAGE_OS_SIGNATURE, 'hex', secret);
  const timestamp = headerIn(message, TIMESTAMP);
  return (
    signatureFault(message, 'x-webhook-signature', 'hex', secret, `${timestamp}.`) ??
    timestampFault(`The header ${TIMESTAMP}`, timestamp)
  );
}

export const magento: Adapter = {
  headers: [TOPIC_HEADER],
  credentials: ['oauth1', 'bearer'],
  sendsThin: true,
  syncs: true,
  unannouncedKinds: ['product', 'customer'],
  disablesFailingWebhooks: false,
  isHeartbeat: ({ body }) => body.length === 2 && body.toString() === '[]',
  verify: (message, { secret }) => verify(message, secret),
  read,
  dto: { order, product, customer },
  milestonesOf,
  viewsOf: (kind, fields) =>
    kind === 'order' || kind === 'customer' ? [fields.text('store_id') ?? []].flat() : undefined,
  isUnreported: (fields) => fields.at('extension_attributes').flag('cartwire_unreported') === true,
  sortOfView: (name) => (/^\d+$/.test(name) ? 'id' : 'code'),
  kit: (_, target) => kit(target),
  connect,
};
