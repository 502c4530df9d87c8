import { kindOf, LIMITS, valueAt, type Dto, type Source } from '#contracts';
import type { Entity, EntityKind, SyncedKind } from '../adapter.js';
import { ADAPTERS } from '../adapters.js';
import { MessageFault, blamingInput } from '../faults.js';
import { ENTITY_TYPES, isSyncedKind } from './types.js';

export function dtoOf<Kind extends EntityKind>(source: Source, kind: Kind, entity: Entity): Dto<Kind> {
  const map = ADAPTERS[source.platform].dto[kind];
  if (!map) throw new MessageFault('invalid_topic', `A ${source.platform} source has no ${kind} events`);
  const { metadata_keys = [], payload } = source.options;
  return blamingInput(() => map(entity, { metadata_keys, payload })) as Dto<Kind>;
}

/** Undefined for an entity that cannot be read. */
export function idOf(source: Source, kind: EntityKind, entity: Entity): string | undefined {
  try {
    return dtoOf(source, kind, entity).id;
  } catch (error) {
    if (error instanceof MessageFault) return undefined;
    throw error;
  }
}

/** An event's `data`, in the form that the source has chosen. */
export const dataOf = (source: Source, entity: Entity, dtoJson: string): string =>
  source.options.payload === 'dto' ? sized(`{"object":${dtoJson}}`) : passedOn(entity.fields.json);

/** The `data` for a shop's own object. */
export function passedOn(object: string): string {
  if (valueAt(object).depth >= LIMITS.nesting)
    throw new MessageFault('invalid_field', `The object is nested deeper than ${LIMITS.nesting} levels`);
  return sized(`{"object":${object}}`);
}

/** Undefined where it would take the event past a limit: that must not cost the other endpoints their event. */
export function platformObjectOf(entity: Entity, data: string): string | undefined {
  const { json } = entity.fields;
  const fits = Buffer.byteLength(json) + Buffer.byteLength(data) <= LIMITS.eventBytes;
  return fits && valueAt(json).depth < LIMITS.nesting ? json : undefined;
}

function sized(data: string): string {
  if (data.length > LIMITS.eventBytes / 3 && Buffer.byteLength(data) > LIMITS.eventBytes)
    throw new MessageFault('too_large', `The event would be larger than ${LIMITS.eventBytes} bytes`);
  return data;
}

/** What to ask the shop for, to get the object of an event of this type. */
export function loadedKindOf(source: Source, type: string): SyncedKind | undefined {
  if (!ENTITY_TYPES.includes(type)) return undefined;
  const kind = kindOf(type) as EntityKind;
  if (isSyncedKind(kind)) return kind;
  return ADAPTERS[source.platform].dto[kind] ? undefined : 'product';
}
