import type { Dto, Source } from '#contracts';
import type { Entity, EntityKind, Mention, ShopMessage } from '../adapter.js';
import { ADAPTERS } from '../adapters.js';
import { canLoad, hasApi } from '../api/shop-access.js';
import { blamingInput } from '../faults.js';
import { dataOf, dtoOf, platformObjectOf } from './data.js';
import type { Context, LoadRequest, Observation, State } from './observation.js';
import { digest, fingerprintOf, orderState, productState, shapeOf, timeOf, withEvidence } from './state.js';
import { needsOtherNames, storeFor, viewsOf } from './stores.js';
import { isSyncedKind } from './types.js';

export const mentionsIn = (source: Source, message: ShopMessage): Mention[] =>
  blamingInput(() => ADAPTERS[source.platform].read(message, source));

/** What a mention puts on the topic `observations`. Undefined where it is foreign, or the source drops it. */
export function observe(source: Source, mention: Mention, traceparent?: string): Observation | LoadRequest | undefined {
  const { content, views } = mention;
  const context: Context = {
    key: digest(mention.key),
    evidence: mention.evidence ? [mention.evidence] : [],
    ownType: mention.ownType,
    sentAt: timeOf(mention.occurredAt),
    readAt: Date.now(),
    traceparent,
  };
  switch (content.form) {
    case 'whole': {
      const { kind, entity } = content;
      if (content.lacking && isSyncedKind(kind) && hasApi(source)) {
        const asSent = observeEntity(source, kind, entity, context, views);
        return asSent && { ...context, form: 'load', reference: { kind, id: asSent.id }, views, asSent };
      }
      if (
        !isSyncedKind(kind) ||
        !canLoad(source) ||
        blamingInput(() => needsOtherNames(source, kind, entity)) === undefined
      )
        return observeEntity(source, kind, entity, context, views);
      return { ...context, form: 'load', reference: { kind, id: dtoOf(source, kind, entity).id }, views };
    }
    case 'thin': {
      const { form, ...reference } = content;
      const request: LoadRequest = { ...context, form: 'load', reference, views };
      return canLoad(source) ? request : observeId(source, request);
    }
    case 'deleted': {
      const { kind, id, unconfirmed } = content;
      const request: LoadRequest = {
        ...context,
        form: 'load',
        reference: { kind, id },
        views,
        deleted: true,
        unconfirmed,
      };
      return canLoad(source) && (unconfirmed || ADAPTERS[source.platform].sendsThin)
        ? request
        : observeId(source, request);
    }
    case 'draft':
      return { ...context, ...content, data: '' };
    case 'foreign':
      return undefined;
  }
}

/** The observation of an entity that is deleted, or cannot be loaded. Undefined where the source drops it. */
export function observeId(source: Source, request: LoadRequest): Observation | undefined {
  const { reference, views, deleted, unconfirmed, inferred, ...context } = request;
  const { kind, id } = reference;
  if (kind === 'part' || inferred) return undefined;
  if (deleted && (kind === 'product' || !views))
    return { ...context, form: 'deleted', kind, id, data: JSON.stringify({ object: { id } }) };
  const storeId = storeFor(source, kind === 'product' ? undefined : (views ?? []));
  if (storeId === null) return undefined;
  const data = JSON.stringify({ object: { id }, thin: deleted ? undefined : true });
  return { ...context, form: deleted ? 'deleted' : 'bare', kind, id, storeId, data };
}

/** The deletion of an entity that lies in the shop's trash. */
export function observeTrashed(source: Source, request: LoadRequest, entity: Entity): Observation | undefined {
  const seen = observeId(source, request);
  const dto = seen && dtoOf(source, seen.kind, entity);
  return dto && 'created_at' in dto ? { ...seen, createdAt: timeOf(dto.created_at) } : seen;
}

/** Undefined where the source or the shop drops the entity's store view. */
export function observeEntity(
  source: Source,
  kind: EntityKind,
  entity: Entity,
  context: Context,
  views?: string[],
): Observation | undefined {
  if (blamingInput(() => ADAPTERS[source.platform].isUnreported?.(entity.fields))) return undefined;
  const storeId = storeFor(
    source,
    blamingInput(() => viewsOf(source, kind, entity, views)),
  );
  if (storeId === null) return undefined;
  const mapped = dtoOf(source, kind, entity);
  const dto = 'lines' in mapped ? withEvidence(mapped, context.evidence) : mapped;
  const json = JSON.stringify(dto);
  const data = dataOf(source, entity, json);
  const isPlatformPayload = source.options.payload === 'platform';
  const { key, evidence, ownType, sentAt, readAt, traceparent } = context;
  return {
    form: 'whole',
    kind,
    id: dto.id,
    location: ('location_id' in dto && dto.location_id) || undefined,
    storeId,
    state: blamingInput(() => stateOf(source, entity, dto, json)),
    data,
    platformPayload: isPlatformPayload || undefined,
    platformObject: source.platformObjectWanted && !isPlatformPayload ? platformObjectOf(entity, data) : undefined,
    key,
    evidence,
    ownType,
    sentAt,
    readAt,
    traceparent,
  };
}

function stateOf(source: Source, entity: Entity, dto: Dto, json: string): State {
  const createdAt = 'created_at' in dto ? timeOf(dto.created_at) : undefined;
  return {
    time: timeOf(dto.updated_at) ?? createdAt,
    createdAt,
    fingerprint: fingerprintOf(source, json),
    shape: shapeOf(source),
    ...('lines' in dto && orderState(dto, ADAPTERS[source.platform].milestonesOf(entity, dto))),
    ...('variants' in dto && productState(dto)),
  };
}
