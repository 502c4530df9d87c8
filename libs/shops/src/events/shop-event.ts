import { LIMITS, valueAt, type Dto, type DtoKind, type Source } from '#contracts';
import type { Change, Entity, ShopMessage } from '../adapter.js';
import { ADAPTERS } from '../adapters.js';
import { canLoad } from '../api/shop-access.js';
import { MessageFault, reading } from '../faults.js';
import { CREATION_TYPES, onceKey } from './types.js';

const CREATIONS = Object.values(CREATION_TYPES);

/** A change in our own terms, ready for its domain topic. */
export interface ShopEvent {
  type: string;
  key: string;
  storeId: string;
  entityId: string | undefined;
  createdAt: string | undefined;
  /** JSON text. */
  data: string;
}

export const changesIn = (source: Source, message: ShopMessage): Change[] =>
  reading(() => ADAPTERS[source.platform].read(message, source));

export function dtoOf<Kind extends DtoKind>(source: Source, kind: Kind, entity: Entity): Dto<Kind> {
  const map = ADAPTERS[source.platform].dto[kind];
  if (!map) throw new MessageFault('invalid_topic', `A ${source.platform} source has no ${kind} events`);
  return reading(() => map(entity));
}

/** An event's `data`, in the form that the source has chosen. */
export function dataOf(source: Source, kind: DtoKind, entity: Entity, dto = dtoOf(source, kind, entity)): string {
  return source.options.payload === 'dto' ? sized(`{"object":${JSON.stringify(dto)}}`) : passedOn(entity.fields.json);
}

function passedOn(object: string): string {
  if (valueAt(object).depth >= LIMITS.nesting)
    throw new MessageFault('invalid_field', `The object is nested deeper than ${LIMITS.nesting} levels`);
  return sized(`{"object":${object}}`);
}

function sized(data: string): string {
  if (data.length > LIMITS.eventBytes / 3 && Buffer.byteLength(data) > LIMITS.eventBytes)
    throw new MessageFault('too_large', `The event would be larger than ${LIMITS.eventBytes} bytes`);
  return data;
}

/** Null where the source drops this view. `views` is undefined for what belongs to the whole shop. */
export function storeFor({ platform, store_id, options }: Source, views: string[] | undefined): string | null {
  const map = options.store_map;
  if (!views || Object.keys(map).length === 0) return store_id;
  const name = views.find((view) => Object.hasOwn(map, view));
  if (name !== undefined) return map[name]!;
  // "All others" holds only if the view cannot be a listed one under another name.
  const sortOf = (view: string) => ADAPTERS[platform].sortOfView?.(view);
  const sorts = views.map(sortOf);
  if ('*' in map && Object.keys(map).every((key) => key === '*' || sorts.includes(sortOf(key)))) return map['*'];
  throw new MessageFault(
    'unmapped_view',
    views.length > 0
      ? `The store view or sales channel "${views.join('" or "')}" is not in the source's store_map`
      : "The message names no store view or sales channel, which the source's store_map needs",
  );
}

/** Keys of two sources never meet, even in one store. */
export const keyFor = (source: Source, key: string): string => `${source.id}/${key}`;

export function viewsOf(source: Source, kind: DtoKind, entity: Entity, given: string[] = []): string[] | undefined {
  const own = ADAPTERS[source.platform].viewsOf?.(kind, entity.fields);
  return own && [...new Set([...own, ...(entity.views ?? []), ...given])];
}

/** Undefined where the source drops the change's store view. A change that is still thin goes on as a reference. */
export function eventOf(source: Source, { type, key, occurredAt, views, content }: Change): ShopEvent | undefined {
  const event = (where: string[] | undefined, entityId: string | undefined, data: () => string, at = occurredAt) => {
    const storeId = storeFor(source, where);
    if (storeId === null) return undefined;
    // A sync may notice a new entity too, and Shopware tells of one twice. With the shop's API all say the same.
    const isOnce = entityId !== undefined && CREATIONS.includes(type) && canLoad(source);
    const ownKey = keyFor(source, isOnce ? onceKey(entityId) : key);
    return { type, key: ownKey, storeId, entityId, createdAt: at ?? undefined, data: data() };
  };
  switch (content.form) {
    case 'whole': {
      const { kind, entity } = content;
      const dto = dtoOf(source, kind, entity);
      const data = () => dataOf(source, kind, entity, dto);
      return event(viewsOf(source, kind, entity, views), dto.id, data, occurredAt ?? dto.updated_at);
    }
    case 'thin': {
      const hasView = content.kind === 'order' || content.kind === 'customer';
      const data = () => JSON.stringify({ object: { id: content.id }, thin: true });
      return event(hasView ? (views ?? []) : undefined, content.id, data);
    }
    case 'deleted':
      return event(type === 'product.deleted' ? undefined : views, content.id, () =>
        JSON.stringify({ object: { id: content.id } }),
      );
    case 'foreign':
      return event(views, content.id, () => passedOn(content.json));
  }
}
