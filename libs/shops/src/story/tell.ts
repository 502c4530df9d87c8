import { MILESTONE_TYPES } from '../adapter.js';
import { storyKey, type Observation } from './observation.js';
import { FUTURE_MS, recencyFieldsOf, recencyOf } from './recency.js';
import { CANCELLED, planOrderEvents, planProductEvents, type PlannedEvent, type EventPlan } from './planned-events.js';
import type { Told } from './told.js';
import { CREATION_TYPES, isSyncedKind, UPDATE_TYPES } from './types.js';

/** A webhook may leave this long after its order was made, and still be the first message about it. */
const CHECKOUT_MS = 60_000;

export interface StoryEvent extends PlannedEvent {
  /** Unique within the source. The same row and observation give the same key, so a crash repeats the same ids. */
  key: string;
  createdAt: number;
}

export interface StoryUpdate {
  events: StoryEvent[];
  /** The row from now on. It is the given one where nothing has changed. */
  told: Told | undefined;
  /** Whether the row may be behind the shop, so that the entity is worth loading again. */
  reload?: boolean;
}

const UNTOLD: Told = { phase: 'live', revision: 0 };

/**
 * Decides the events of every platform, for webhooks, loads and syncs alike.
 * What happened in the shop before `since` is history: it is told only if a message's topic names it.
 */
export function tell(last: Told | undefined, seen: Observation, since: number): StoryUpdate {
  const update = continueStory(last, seen, since);
  if (!seen.ownType) return update;
  const own = { type: seen.ownType, key: seen.key, createdAt: timeOfEvents(seen) };
  return { ...update, events: [...update.events, own] };
}

function continueStory(last: Told | undefined, seen: Observation, since: number): StoryUpdate {
  if (seen.form === 'draft') return { events: [], told: last ?? { ...UNTOLD, phase: 'draft' } };
  if (seen.form === 'deleted') return tellDeletion(last, seen, since);
  const recency = last ? recencyOf(last, seen) : 'current';
  if (recency === 'current') return tellState(last ?? UNTOLD, seen, since);
  if (last?.phase === 'live' && !last.created && seen.state && seen.evidence.includes('created'))
    return tellLateCreation(last, seen);
  return { events: [], told: last, reload: recency === 'unsure' };
}

function tellDeletion(last: Told | undefined, seen: Observation, since: number): StoryUpdate {
  if (last?.phase === 'deleted') return { events: [], told: last };
  const { sentAt, readAt } = seen;
  // The entity may have been restored since the sync asked for it.
  if (seen.sync && (last?.readAt ?? 0) > readAt) return { events: [], told: last };
  // No receiver knows a draft, or a new entity that is gone before it is seen. If it is restored, its story starts then.
  const isUnknown = last ? last.phase === 'draft' : (seen.createdAt ?? -Infinity) >= since - (since % 1000);
  const planned = isUnknown ? [] : [{ type: `${seen.kind}.deleted` }];
  return numbered(planned, { ...UNTOLD, ...last, phase: 'deleted', sentAt, readAt }, seen);
}

function tellState(last: Told, seen: Observation, since: number): StoryUpdate {
  const { kind, state } = seen;
  // An id can come again for another entity, once the first one is deleted.
  const isAnother = last.phase === 'deleted' && (state?.createdAt ?? 0) > (last.time ?? Infinity);
  const before = isAnother
    ? { ...UNTOLD, revision: last.revision, toldAt: last.toldAt, stock: last.stock, listing: last.listing }
    : last;
  const differs = differsFrom(before, seen);
  const isUnpublished = before.revision === 0 && before.phase === 'live';
  const isOnlyNoted = isUnpublished && seen.sync?.old && (before.fingerprint === undefined || !differs);
  const isNew = !isOnlyNoted && isSyncedKind(kind) && !before.created && isNewEntity(before, seen, since);

  let plan: EventPlan = { planned: [], told: {} };
  if (kind === 'order') plan = planOrderEvents(before, seen, isNew || before.created ? -Infinity : since);
  if (kind === 'product') plan = planProductEvents(before, seen, isNew);

  const hasChanged = differs || before.phase === 'deleted' || (isUnpublished && state !== undefined);
  const first = isNew ? [CREATION_TYPES[kind]] : hasChanged ? [UPDATE_TYPES[kind]] : [];
  // Spreading into an object that then gains fields takes V8 several times as long as this.
  const marked = Object.assign({}, before, recencyFieldsOf(before, seen));
  const told: Told = Object.assign(marked, plan.told, {
    phase: 'live' as const,
    created: isNew || before.created,
    unbalanced: state?.imbalance === undefined ? before.unbalanced : true,
  });
  const reload = seen.loaded ? isUnconfirmed(seen) : skipsUndated(before, told, seen);
  const planned: PlannedEvent[] = [...first.map((type) => ({ type })), ...plan.planned];
  if (isOnlyNoted) return { events: [], told };
  if (before.status !== told.status) for (const one of planned) one.previousStatus = before.status;
  return { reload, ...numbered(planned, told, seen) };
}

function differsFrom(last: Told, { state, evidence, ownType }: Observation): boolean {
  if (!state) return evidence.length === 0 && !ownType;
  // A change of the source's options is no change of every entity in the shop.
  if (last.fingerprint !== undefined && state.shape !== last.shape)
    return state.time !== last.time || (state.stock ?? '') !== (last.stock ?? '') || state.listing !== last.listing;
  return state.fingerprint !== last.fingerprint;
}

function isNewEntity(last: Told, { evidence, state, kind, loaded }: Observation, since: number): boolean {
  // A draft, or an entity that was deleted before anything was told of it, starts its story now.
  if (evidence.includes('created') || (last.phase !== 'live' && last.revision === 0)) return true;
  if (state?.createdAt === undefined) return false;
  // WooCommerce sends `order.updated` first. Judged by the shop's clock alone, that holds if the clock is behind ours.
  const isFirstMessage =
    kind === 'order' && !loaded && last.revision === 0 && state.time! - state.createdAt < CHECKOUT_MS;
  // No clock is a day behind: that is an old order, saved without a change. Shops cut their times to the second.
  return state.createdAt >= (isFirstMessage ? since - FUTURE_MS : since - (since % 1000));
}

/** A Magento observer may send its message before its transaction commits, so a load may find the former state. */
const isUnconfirmed = ({ evidence, state }: Observation): boolean =>
  MILESTONE_TYPES.some(
    (milestoneType) => evidence.includes(milestoneType) && state?.steps?.[milestoneType]?.length === 0,
  ) ||
  (evidence.includes('cancelled') && state?.cancelled === false);

/** A webhook may list an old order's refunds without their times, where the API can show that one is new. */
function skipsUndated(before: Told, now: Told, { state }: Observation): boolean {
  const isSkipped = (id: string) => now.skipped?.includes(id) && !before.skipped?.includes(id);
  const refunds = state?.steps?.refunded ?? [];
  return (
    refunds.some(({ id, at }) => at === undefined && isSkipped(id)) ||
    (state?.cancelledAt === undefined && Boolean(isSkipped(CANCELLED)))
  );
}

/**
 * The creation of an entity that was taken for an older one. Its state is not the newest, so its time puts it at the
 * start of the story, and the next observation tells the newest state again.
 */
function tellLateCreation(last: Told, seen: Observation): StoryUpdate {
  if (!isSyncedKind(seen.kind)) return { events: [], told: last };
  const createdAt = timeOfEvents({ ...seen, sentAt: seen.state?.time ?? seen.sentAt }) - 1;
  return {
    events: [{ type: CREATION_TYPES[seen.kind], key: `${storyKey(seen)}/${seen.key}`, createdAt }],
    told: { ...last, created: true, fingerprint: undefined, recent: undefined },
    reload: true,
  };
}

/** Times only rise within a story, so one that is absurd would date all later events too. */
function timeOfEvents({ sentAt, state, readAt }: Observation): number {
  const time = sentAt ?? state?.time ?? readAt;
  return time < 0 || time > readAt + FUTURE_MS ? readAt : time;
}

/** Gives each event the next revision, and a time after the one before it. */
function numbered(planned: PlannedEvent[], told: Told, seen: Observation): StoryUpdate {
  if (planned.length === 0) return { events: [], told };
  const start = Math.max(timeOfEvents(seen), (told.toldAt ?? -Infinity) + 1);
  // With the content in the key, a database that is restored to an earlier revision cannot reuse an id for other news.
  const content = seen.state?.fingerprint ?? seen.key;
  const events = planned.map((one, place) => ({
    key: `${storyKey(seen)}/${told.revision + place}/${content}`,
    createdAt: start + place,
    ...one,
  }));
  const progress = {
    revision: told.revision + planned.length,
    toldAt: start + planned.length - 1,
    storeId: seen.storeId ?? told.storeId,
  };
  return { events, told: Object.assign({}, told, progress) };
}
