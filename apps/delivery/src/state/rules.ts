import { LIMITS, RETRY_JITTER, type Endpoint, type OwnFault } from '#contracts';

/** What a receiver's status means for a delivery. `gone` also disables the endpoint. */
export type ResponseClass = 'delivered' | 'retryable' | 'refused' | 'gone';

/** No status means a timeout or some other failure on the way, and all of those are retried. */
export function classifyStatus(status: number | null): ResponseClass {
  if (status === null) return 'retryable';
  if (status >= 200 && status < 300) return 'delivered';
  if (status === 410) return 'gone';
  return status >= 300 && status < 500 && status !== 408 && status !== 425 && status !== 429 ? 'refused' : 'retryable';
}

/** The wait that a `Retry-After` header asks for, in seconds; 0 for nonsense and for the past. */
function askedSeconds(retryAfter: string | undefined, now: number): number {
  const text = retryAfter?.trim() ?? '';
  const seconds = /^\d+$/.test(text) ? Number(text) : /^[a-z]{3}/i.test(text) ? (Date.parse(text) - now) / 1000 : 0;
  return seconds > 0 ? seconds : 0;
}

/** When to try again after the first `failures` attempts have failed, or undefined once the schedule is used up. */
export function retryTime(
  { retry_schedule_seconds: schedule }: Pick<Endpoint, 'retry_schedule_seconds'>,
  failures: number,
  retryAfter: string | undefined,
  now: number,
  chance: number,
): number | undefined {
  const scheduled = schedule[failures - 1];
  if (scheduled === undefined) return undefined;
  // Retry-After only lengthens the wait: a receiver that always asks for a second must not use the schedule up in seconds.
  const asked = Math.min(LIMITS.longestRetrySeconds, askedSeconds(retryAfter, now) * (1 + (RETRY_JITTER / 2) * chance));
  return now + Math.ceil(1000 * Math.max(asked, scheduled * (1 - RETRY_JITTER + 2 * RETRY_JITTER * chance)));
}

const SHORTEST_FAULT_WAIT_MS = 1000;
const LONGEST_FAULT_WAIT_MS: Record<OwnFault, number> = {
  no_socket: 1000,
  event_not_logged: 10_000,
  shop_unavailable: 60_000,
  secrets_unreadable: 60_000,
  template_busy: 60_000,
  // Only a change of settings mends these, and such a change ends the wait at once.
  payload_error: 600_000,
  filter_over_budget: 600_000,
  template_error: 600_000,
};

/** How long to wait after a fault of ours: a quarter of the event's age, so that tries become rare while it lasts. */
export const faultWaitMs = (fault: OwnFault, ageMs: number): number =>
  Math.ceil(Math.min(LONGEST_FAULT_WAIT_MS[fault], Math.max(SHORTEST_FAULT_WAIT_MS, ageMs / 4)));
