import type { Attempt, Delivery, Endpoint, EndReason, HoldReason } from '#contracts';
import { retryTime, type Verdict } from './rules.js';

/** What becomes of a job. */
export type Outcome = { at: number; attempt?: Attempt } & (
  | { status: 'delivered' }
  | { status: 'retrying'; dueAt: number }
  | { status: 'held'; reason: HoldReason }
  | { status: 'failed' | 'cancelled'; reason: EndReason }
);

export interface Answer {
  verdict: Verdict;
  retryAfter: string | undefined;
  startedAt: number;
  endedAt: number;
}

export function outcomeOf(
  endpoint: Endpoint,
  delivery: Delivery,
  { verdict, retryAfter, startedAt: at, endedAt }: Answer,
  attempt: Attempt,
): Outcome {
  if (verdict === 'delivered') return { status: 'delivered', at, attempt };
  if (delivery.test || (verdict === 'refused' && endpoint.retry_on !== 'any'))
    return { status: 'failed', reason: verdict === 'retryable' ? 'exhausted' : 'refused', at, attempt };
  if (verdict === 'gone') return { status: 'held', reason: 'disabled', at, attempt };
  const dueAt = retryTime(endpoint, delivery.failures + 1, retryAfter, endedAt);
  return dueAt === undefined
    ? { status: 'failed', reason: 'exhausted', at, attempt }
    : { status: 'retrying', dueAt, at, attempt };
}
