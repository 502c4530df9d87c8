import { DTOS, orderInVersion1, referenceDto, type Dto, type OrderDto, type Source } from '#contracts';
import { MILESTONE_TYPES, type Evidence, type MilestoneType } from '../adapter.js';
import { MessageFault } from '../faults.js';
import { readFields } from '../reading/json.js';
import { dtoOf } from './data.js';
import type { Observation } from './observation.js';
import { fingerprintOf, productState, timeOf } from './state.js';
import type { Told } from './told.js';
import { CREATION_TYPES, isSyncedKind } from './types.js';

/** An event of the log that was told without a row: by version 0.1.0, or by a source that this one replaces. */
export interface LoggedEvent {
  type: string;
  storeId: string;
  createdAt: number;
  /** Given for the last few that are not erased. */
  data?: Buffer;
}

/** A message's time is cut to the second, and that of the milestone which it tells of may not be. */
const SECOND_MS = 1000;

/** What changes in an order with each milestone. */
const SHOWN_BY: Record<MilestoneType, (order: OrderDto) => unknown> = {
  paid: ({ payment_status }) => /^paid$|refunded$/.test(payment_status ?? ''),
  shipped: ({ fulfillment_status }) => fulfillment_status,
  refunded: ({ refunded_total }) => refunded_total,
};

/**
 * The row that an entity's logged events amount to, oldest first. The log has no ids of milestones, so one of the
 * observations, `seen`, is asked which there are. `evidence` names those that the last logged state proves to be new.
 */
export function toldFromLog(
  source: Source,
  logged: LoggedEvent[],
  observations: Observation[],
): { told: Told; seen: Observation; evidence: Evidence[] } {
  const first = observations[0]!;
  const { kind } = first;
  const newest = logged
    .flatMap(({ data }) => (data && dtoIn(source, first, data)) ?? [])
    .sort((one, other) => (timeOf(one.updated_at) ?? 0) - (timeOf(other.updated_at) ?? 0))
    .at(-1);
  const time = timeOf(newest?.updated_at);
  // A late message lacks milestones that the log has, and they would count as new at the next look.
  const current = observations.find(({ state }) => state && (state.time ?? Infinity) >= (time ?? 0));
  const seen = current ?? first;
  const last = logged.at(-1)!;
  const isDeleted = last.type === `${kind}.deleted`;
  const told: Told = {
    phase: isDeleted ? 'deleted' : 'live',
    revision: logged.length,
    toldAt: Math.max(...logged.map(({ createdAt }) => createdAt)),
    storeId: last.storeId,
    created: (isSyncedKind(kind) && logged.some(({ type }) => type === CREATION_TYPES[kind])) || undefined,
    time,
    fingerprint: newest && fingerprintOf(source, JSON.stringify(newest)),
    shape: seen.state?.shape,
    readAt: isDeleted ? last.createdAt : undefined,
  };
  // Releases map an entity differently, and that is no news of one that the shop has not changed since.
  if (seen.sync?.old) told.fingerprint = seen.state?.fingerprint;
  if (newest && 'variants' in newest) {
    const { stock, listing } = productState(newest);
    return { told: { ...told, stock, listing }, seen, evidence: [] };
  }
  if (kind !== 'order') return { told, seen, evidence: [] };

  const before = newest as OrderDto | undefined;
  const now = dtoIn(source, seen, Buffer.from(seen.data)) as OrderDto | undefined;
  // What version 2 adds to an order is no news by itself.
  const inVersion1 = (order: OrderDto) => fingerprintOf(source, JSON.stringify(orderInVersion1(order)));
  if (before && now && inVersion1(before) === inVersion1(now)) told.fingerprint = seen.state?.fingerprint;
  told.status = before?.status ?? undefined;
  const hasCancellation = logged.some(({ type }) => type === 'order.cancelled');
  if (hasCancellation) told.cancelled = !before || before.status === 'cancelled';
  else if (before && before.status !== 'cancelled') told.cancelled = false;
  const hasRefund = logged.some(({ type }) => type === 'order.refunded');
  if (before?.refunded_total && (hasRefund || !told.created)) told.refunded = Number(before.refunded_total);
  const evidence: Evidence[] = [];
  for (const milestoneType of MILESTONE_TYPES) {
    const hasMoved = before && now && SHOWN_BY[milestoneType](before) !== SHOWN_BY[milestoneType](now);
    const times = logged.filter(({ type }) => type === `order.${milestoneType}`).map(({ createdAt }) => createdAt);
    const milestones = current?.state?.steps?.[milestoneType];
    if (hasMoved && milestones?.length) evidence.push(milestoneType);
    if (times.length === 0) continue;
    if (!milestones) {
      told.unnamed = { ...told.unnamed, [milestoneType]: times.length };
      continue;
    }
    // A milestone with a time is told if an event followed it. Those without are counted, as far as the log reaches back.
    const counted = told.created ? times.length : milestones.length - Number(hasMoved ?? false);
    const isTold = ({ at }: { at?: number }, place: number) =>
      at === undefined
        ? place < Math.max(counted, times.length)
        : at < Math.max(...times) + (place < times.length ? SECOND_MS : 0);
    told.steps = { ...told.steps, [milestoneType]: milestones.filter(isTold).map(({ id }) => id) };
  }
  return { told, seen, evidence };
}

/** An event's object as a DTO. Undefined for a bare id, and for what the source's present form cannot read. */
function dtoIn(source: Source, { kind }: Observation, data: Buffer): Dto | undefined {
  try {
    const fields = readFields(data, 'data').at('object');
    if (!fields.present || referenceDto.safeParse(fields.value).success) return undefined;
    if (source.options.payload === 'platform') return dtoOf(source, kind, { fields });
    return DTOS[kind].safeParse(fields.value).data;
  } catch (error) {
    if (error instanceof MessageFault) return undefined;
    throw error;
  }
}
