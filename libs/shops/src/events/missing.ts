import { orderDto, referenceDto, type Dto, type OrderDto, type Source } from '#contracts';
import type { SyncedKind } from '../adapter.js';
import { MessageFault } from '../faults.js';
import { readFields } from '../reading/json.js';
import { dtoOf } from './shop-event.js';
import { CREATION_TYPES, milestonesOf, onceKey } from './types.js';

/** What the log holds of an entity. */
export interface Logged {
  types: string[];
  /** Its last few events, and the one of its creation. */
  events: { type: string; createdAt: string; data: Buffer }[];
}

/** What can change within one second, or without touching the entity's own time. */
function stateOf(dto: Dto): string {
  if ('total' in dto) return [dto.platform_status, dto.payment_status, dto.fulfillment_status, dto.total].join();
  return 'price' in dto ? [dto.status, dto.regular_price].join() : '';
}

/** A logged event's object as a DTO, whichever form the source had then. Undefined for a bare reference. */
function dtoIn(source: Source, kind: SyncedKind, data: Buffer): Dto | undefined {
  const fields = readFields(data, 'data').at('object');
  if (referenceDto.safeParse(fields.value).success) return undefined;
  if (source.options.payload === 'dto') return fields.value as Dto | undefined;
  try {
    return dtoOf(source, kind, { fields });
  } catch (error) {
    if (error instanceof MessageFault) return undefined;
    throw error;
  }
}

/**
 * The events that the log lacks for an entity as the shop has it now. `since` is where the sync starts, and
 * `logStart` how far back the log reaches: of an older entity, the log may have had events and forgotten them.
 */
export function missingEvents(
  source: Source,
  kind: SyncedKind,
  now: Dto<SyncedKind>,
  logged: Logged | undefined,
  { since, logStart }: { since: Date; logStart: Date },
): { type: string; key: string }[] {
  const types = logged?.types ?? [];
  const known = (logged?.events ?? []).map((event) => ({ ...event, dto: dtoIn(source, kind, event.data) }));
  const created = new Date(now.created_at ?? 0);
  const changed = Date.parse(now.updated_at ?? '');
  const isRemembered = created >= logStart;

  const creation = CREATION_TYPES[kind];
  const isNew = !types.includes(creation) && created >= since && (isRemembered || !logged);
  const isCurrent = known.some(({ dto, createdAt }) => {
    const time = Date.parse(dto?.updated_at ?? createdAt);
    return time > changed || (time === changed && (!dto || stateOf(dto) === stateOf(now)));
  });

  const missing = [];
  if (isNew) missing.push({ type: creation, key: onceKey(now.id) });
  else if (!isCurrent) missing.push({ type: `${kind}.updated`, key: `${now.id}/${now.updated_at}/${stateOf(now)}` });

  if (kind === 'order' && (isNew || isRemembered)) {
    // An order that was already paid when it was placed has said so.
    const placed = orderDto.safeParse(known.find(({ type }) => type === creation)?.dto).data;
    const told = [...types, ...(placed ? milestonesOf(placed).map(({ type }) => type) : [])];
    missing.push(...milestonesOf(now as OrderDto).filter(({ type }) => !told.includes(type)));
  }
  return missing;
}
