import { sourceOptions, type Source } from '#contracts';
import type { ShopMessage } from '../adapter.js';
import { changesIn, eventOf, type ShopEvent } from '../events/shop-event.js';

const options = sourceOptions.parse({});

/** The events of an observer's message for which no source has been set up. They stay thin. */
export function unfilledEvents(message: ShopMessage, storeId: string): ShopEvent[] {
  const source: Source = { id: 'magento', platform: 'magento', store_id: storeId, options, secrets: { secret: '' } };
  return changesIn(source, message).flatMap((change) => eventOf(source, change) ?? []);
}
