export {
  headerIn,
  keptHeaders,
  SYNCED_KINDS,
  TOPIC_HEADER,
  type Change,
  type Content,
  type Entity,
  type ShopMessage,
  type SyncedKind,
} from './adapter.js';
export { ADAPTERS } from './adapters.js';
export { canLoad, hasApi } from './api/shop-access.js';
export type { ShopClient } from './api/shop-client.js';
export { Shops } from './api/shops.js';
export { missingEvents, type Logged } from './events/missing.js';
export { changesIn, dataOf, dtoOf, eventOf, keyFor, storeFor, viewsOf, type ShopEvent } from './events/shop-event.js';
export { CREATION_TYPES, ENTITY_TYPES } from './events/types.js';
export { MessageFault, ShopError } from './faults.js';
export { isThinMessage } from './magento/magento.messages.js';
export * as shopwareApp from './shopware/shopware.registration.js';
export { unfilledEvents } from './magento/magento.unfilled.js';
export { entityIdIn } from './events/content.js';
