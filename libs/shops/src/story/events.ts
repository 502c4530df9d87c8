import { builtInEntries, type Catalogue, type Source } from '#contracts';
import type { Mention } from '../adapter.js';
import { blamingInput } from '../faults.js';
import { passedOn } from './data.js';
import { dataAs, withMembers } from './event-data.js';
import type { Observation } from './observation.js';
import { storeFor } from './stores.js';
import type { StoryUpdate } from './tell.js';

/** An event in our own terms, ready for its domain topic. */
export interface ShopEvent {
  type: string;
  key: string;
  storeId: string;
  entityId: string | undefined;
  createdAt: string | undefined;
  /** Left out for version 1, whose schema a bare id or a platform's own object would not fit. */
  schemaVersion?: number;
  /** Set where `data` has `platform_object`. */
  platform?: string;
  /** JSON text. */
  data: string;
}

/** Keys of two sources never meet, even in one store. */
const keyFor = (source: Source, key: string): string => `${source.id}/${key}`;

/** An installation whose own catalogue has taken the place of a built-in version 2 goes on with version 1. */
export function eventsOf(
  source: Source,
  seen: Observation,
  { events, told }: StoryUpdate,
  catalogue?: Catalogue,
): ShopEvent[] {
  const hasDto = seen.form === 'whole' && !seen.platformPayload;
  return events.map((event) => {
    const { type, key, createdAt } = event;
    const second = catalogue ? catalogue.find(type, 2) : builtInEntries().get(`${type}@2`);
    const schemaVersion = hasDto && second?.built_in ? 2 : undefined;
    const data = hasDto ? dataAs(event, seen.kind, seen.data, schemaVersion ?? 1) : seen.data;
    return {
      type,
      key: keyFor(source, key),
      storeId: seen.storeId ?? told?.storeId ?? source.store_id,
      entityId: seen.id,
      createdAt: new Date(createdAt).toISOString(),
      schemaVersion,
      platform: seen.platformObject && source.platform,
      data: seen.platformObject ? withMembers(data, `"platform_object":${seen.platformObject}`) : data,
    };
  });
}

/** What has no DTO has no story either. Undefined for any other mention, and where the source drops its store view. */
export function foreignEvent(source: Source, { content, key, occurredAt, views }: Mention): ShopEvent | undefined {
  if (content.form !== 'foreign') return undefined;
  const storeId = storeFor(source, views);
  if (storeId === null) return undefined;
  const data = blamingInput(() => passedOn(content.json));
  const createdAt = occurredAt ?? undefined;
  return { type: content.type, key: keyFor(source, key), storeId, entityId: content.id, createdAt, data };
}
