import { sourceOptions, type Source } from '#contracts';
import type { ShopMessage } from '../adapter.js';
import { eventsOf, foreignEvent, type ShopEvent } from '../story/events.js';
import { mentionsIn, observe } from '../story/observe.js';
import { tell } from '../story/tell.js';

const options = sourceOptions.parse({});

/** The events of an observer's message for which no source has been set up. They stay thin, and no story is kept. */
export function eventsWithoutSource(message: ShopMessage, storeId: string): ShopEvent[] {
  const source: Source = { id: 'magento', platform: 'magento', store_id: storeId, options, secrets: { secret: '' } };
  return mentionsIn(source, message).flatMap((mention) => {
    const seen = observe(source, mention);
    if (!seen || seen.form === 'load') return foreignEvent(source, mention) ?? [];
    return eventsOf(source, seen, tell(undefined, seen, Infinity));
  });
}
