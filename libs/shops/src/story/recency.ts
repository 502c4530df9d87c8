import { DAY_MS } from '#contracts';
import { MILESTONE_TYPES } from '../adapter.js';
import type { Observation } from './observation.js';
import type { Told } from './told.js';

/** A shop's time that lies further ahead than any zone is a mistake, and must not silence its entity. */
export const FUTURE_MS = DAY_MS;
const RECENT = 8;

/** `unsure` is not told either, but it differs from the row and may be the newer: the shop's API can settle that. */
export type Recency = 'current' | 'older' | 'unsure';

/** Whether an observation is at least as new as what was told. */
export function recencyOf(told: Told, seen: Observation): Recency {
  if (told.phase === 'deleted') return isRestored(told, seen) ? 'current' : 'older';
  const { state } = seen;
  if (!state) return told.recent?.includes(seen.key) ? 'older' : 'current';
  const isReadLater = seen.readAt >= (told.readAt ?? 0);
  if (state.time !== undefined && told.time !== undefined && state.time !== told.time) {
    if (state.time > told.time || told.time > seen.readAt + FUTURE_MS) return 'current';
    // Where the time is that of the newest part, deleting the part sets it back. One entity's loads never overlap.
    if (seen.loaded && told.loaded && isReadLater) return seen.sync ? 'unsure' : 'current';
    return 'older';
  }

  // Most shops count in seconds, and some changes leave the time alone.
  if (state.fingerprint === told.fingerprint) return 'current';
  if (seen.loaded) return isReadLater ? 'current' : 'unsure';
  if (told.recent?.includes(seen.key) || lacksMilestone(told, seen)) return 'unsure';
  if (seen.sentAt !== undefined && told.sentAt !== undefined && seen.sentAt !== told.sentAt)
    return seen.sentAt > told.sentAt ? 'current' : 'unsure';
  return told.recent?.includes(state.fingerprint) ? 'unsure' : 'current';
}

/** The part of the row by which later observations are judged, once `seen` is its newest. */
export function recencyFieldsOf(told: Told, seen: Observation): Partial<Told> {
  const { state, key } = seen;
  const hasMoved = state?.time !== undefined && state.time !== told.time;
  const marks = seen.loaded ? [state!.fingerprint] : [key, ...(state ? [state.fingerprint] : [])];
  const latest = (old: number | undefined, now: number | undefined) =>
    hasMoved || old === undefined ? now : Math.max(old, now ?? old);
  return {
    time: state?.time ?? told.time,
    fingerprint: state?.fingerprint ?? told.fingerprint,
    shape: state ? state.shape : told.shape,
    sentAt: latest(told.sentAt, seen.sentAt),
    readAt: latest(told.readAt, seen.readAt),
    loaded: seen.loaded,
    recent: [...new Set([...(hasMoved ? [] : (told.recent ?? [])), ...marks])].slice(-RECENT),
  };
}

/** An order gains payments, shipments and refunds, so of two states of one second the one with fewer came first. */
const lacksMilestone = (told: Told, { state }: Observation): boolean =>
  MILESTONE_TYPES.some(
    (milestoneType) => (state?.steps?.[milestoneType]?.length ?? Infinity) < (told.steps?.[milestoneType]?.length ?? 0),
  );

/** Whether a deleted entity exists again, as opposed to a message from before its deletion coming late. */
function isRestored(told: Told, seen: Observation): boolean {
  const deletedAt = told.readAt ?? 0;
  if (seen.loaded) return seen.readAt > deletedAt;
  if (told.recent?.includes(seen.key)) return false;
  const time = seen.state?.time ?? seen.sentAt;
  if (time === undefined) return seen.evidence.includes('restored');
  return seen.evidence.includes('restored') ? time >= (told.time ?? 0) : time > (told.sentAt ?? deletedAt);
}
