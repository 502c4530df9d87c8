import { MILESTONE_TYPES, type MilestoneType } from '../adapter.js';
import type { Observation } from './observation.js';
import type { Told } from './told.js';
import { UPDATE_TYPES } from './types.js';

/** An event, before it has its place in the story. */
export interface PlannedEvent {
  type: string;
  /** Which of the order's payments, shipments or refunds it is about. */
  milestoneId?: string;
  previousStatus?: string;
}

/** The events for an order's milestones or a product's changes, and the fields of its row that change with them. */
export interface EventPlan {
  planned: PlannedEvent[];
  told: Partial<Told>;
}

export const CANCELLED = 'cancelled';

/**
 * One event for each payment, shipment, refund and cancellation that is not yet told. What an order had already
 * passed when it was first seen counts only from `since`, or if the message's topic names it.
 */
export function planOrderEvents(last: Told, seen: Observation, since: number): EventPlan {
  const skipped = new Set(last.skipped);
  const steps = { ...last.steps };
  const unnamed = { ...last.unnamed };
  const planned: PlannedEvent[] = [];

  for (const milestoneType of MILESTONE_TYPES) {
    const milestones = seen.state?.steps?.[milestoneType];
    if (!milestones) {
      if (!hasUnlistedMilestone(milestoneType, last, seen, since)) continue;
      unnamed[milestoneType] = (unnamed[milestoneType] ?? 0) + 1;
      planned.push({ type: `order.${milestoneType}` });
      continue;
    }
    const known = last.steps?.[milestoneType];
    const named = seen.evidence.includes(milestoneType) ? milestones.at(-1)?.id : undefined;
    for (const { id, at } of milestones) {
      const wasSkipped = skipped.delete(id);
      if (known?.includes(id) && !wasSkipped) continue;
      const isNew = (known !== undefined && !wasSkipped) || id === named || isSince(at, since);
      // Unless it is dated as history, it may be one that was told before it had an id.
      if (unnamed[milestoneType] && (isNew || at === undefined)) unnamed[milestoneType]--;
      else if (isNew) planned.push({ type: `order.${milestoneType}`, milestoneId: id });
      else skipped.add(id);
    }
    steps[milestoneType] = [...new Set([...(known ?? []), ...milestones.map(({ id }) => id)])];
  }

  const cancellation = cancellationIn(last, seen, since);
  if (cancellation === 'new') planned.push({ type: 'order.cancelled' });
  if (cancellation === 'old') skipped.add(CANCELLED);
  else if (cancellation !== 'unknown') skipped.delete(CANCELLED);

  return {
    planned,
    told: {
      status: seen.state?.status ?? last.status,
      steps,
      refunded: seen.state?.refunded ?? last.refunded,
      cancelled: cancellation === 'unknown' ? last.cancelled : cancellation !== 'none',
      cancellationId: seen.state?.cancellationId,
      unnamed: Object.values(unnamed).some(Boolean) ? unnamed : undefined,
      skipped: skipped.size > 0 ? [...skipped] : undefined,
    },
  };
}

const isSince = (at: number | undefined, since: number): boolean => (at ?? -Infinity) >= since;

/** Whether an observation that lists no such milestones shows a new one, by an amount or by its topic. */
function hasUnlistedMilestone(
  milestoneType: MilestoneType,
  last: Told,
  { evidence, key, state }: Observation,
  since: number,
): boolean {
  // Where nothing is history, an order starts with nothing refunded.
  const refunded = last.refunded ?? (since === -Infinity && !last.unnamed?.refunded ? 0 : undefined);
  if (milestoneType === 'refunded' && state?.refunded !== undefined && refunded !== undefined)
    return state.refunded > refunded;
  if (!evidence.includes(milestoneType) || last.recent?.includes(key)) return false;
  // An order is paid in full only once.
  return (
    milestoneType !== 'paid' || !(last.unnamed?.paid || last.steps?.paid?.some((id) => !last.skipped?.includes(id)))
  );
}

/** An `old` cancellation is one that may be from before `since`. */
function cancellationIn(
  last: Told,
  { state, evidence }: Observation,
  since: number,
): 'new' | 'told' | 'old' | 'none' | 'unknown' {
  const isNamed = evidence.includes(CANCELLED);
  // Without a state nothing shows a reopening, so each message that says "cancelled" is a cancellation.
  if (state?.cancelled === undefined) return isNamed ? 'new' : 'unknown';
  if (!state.cancelled) return 'none';
  const isAnother = Boolean(
    last.cancellationId && state.cancellationId && last.cancellationId !== state.cancellationId,
  );
  if (last.cancelled === false || isAnother) return 'new';
  if (last.cancelled && !last.skipped?.includes(CANCELLED)) return 'told';
  return isNamed || isSince(state.cancelledAt, since) ? 'new' : 'old';
}

/**
 * One event for a change of stock, and one for a change of listing. These are delivered apart from the product's own
 * events, and may come after later ones of those. So the last of each must always agree with the product.
 */
export function planProductEvents(last: Told, { state, evidence }: Observation, isCreation: boolean): EventPlan {
  // Stock that is not counted is remembered too, so that the start and the end of counting are changes.
  const now = { stock: state && (state.stock ?? ''), listing: state?.listing };
  const changed = (facet: 'stock' | 'listing') => {
    if (!state) return !isCreation && evidence.includes(facet);
    if (now[facet] === undefined) return false;
    // A sync may have noted the new state just before its message came.
    const isNamed = !isCreation && state[facet] !== undefined && evidence.includes(facet);
    if (last[facet] === undefined) return isNamed;
    return now[facet] !== last[facet] || (last.revision === 0 && isNamed);
  };
  const planned = [
    ...(changed('stock') ? [{ type: UPDATE_TYPES.inventory }] : []),
    ...(changed('listing') ? [{ type: UPDATE_TYPES.listing, previousStatus: state && last.listing }] : []),
  ];
  return {
    // A creation that starts its story says both already.
    planned: isCreation && last.revision === 0 ? [] : planned,
    told: { stock: now.stock ?? last.stock, listing: now.listing ?? last.listing },
  };
}
