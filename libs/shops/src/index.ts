export {
  EVIDENCE,
  headerIn,
  keptHeaders,
  LOAD_HEADER,
  SYNCED_KINDS,
  TOPIC_HEADER,
  type Entity,
  type Mention,
  type Page,
  type Reference,
  type ShopMessage,
  type StockPlace,
  type SyncedKind,
} from './adapter.js';
export { ADAPTERS } from './adapters.js';
export { canLoad, hasApi } from './api/shop-access.js';
export type { ShopClient } from './api/shop-client.js';
export { PAGE_SIZE } from './api/shop-http.js';
export { Shops } from './api/shops.js';
export type * from './connection.js';
export { MessageFault, ShopError } from './faults.js';
export { isThinMessage } from './magento/magento.messages.js';
export { eventsWithoutSource } from './magento/magento.without-source.js';
export * as shopwareApp from './shopware/shopware.registration.js';
export { idOf } from './story/data.js';
export { eventsOf, foreignEvent, type ShopEvent } from './story/events.js';
export { toldFromLog, type LoggedEvent } from './story/from-log.js';
export * from './story/observation.js';
export { mentionsIn, observe, observeEntity, observeId, observeTrashed } from './story/observe.js';
export { storeFor } from './story/stores.js';
export { tell, type StoryUpdate } from './story/tell.js';
export type { Told } from './story/told.js';
export { ENTITY_TYPES, isSyncedKind } from './story/types.js';
