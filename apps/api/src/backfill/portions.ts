// An endpoint sends its backlog before its live events. So a backfill hands it history in portions that take it about
// a second, and live events go between them.
import type { Endpoint } from '#contracts';

const QUICK_MS = 700;
const SLOW_MS = 1500;

type Limits = Pick<Endpoint, 'max_concurrency' | 'rate_limit_per_second' | 'batch'>;

export interface Portion {
  events: number;
  /** When it was handed over, on the job's own clock. */
  atMs: number;
}

/** However slowly it answers, an endpoint has room for half of its requests at once. */
function smallest({ max_concurrency, rate_limit_per_second, batch }: Limits): number {
  const requests = Math.min(max_concurrency, rate_limit_per_second ?? Infinity);
  return Math.ceil((requests * (batch?.max_events ?? 1)) / 2);
}

/** How many events to hand over now, given how many of the last portion are `open`. 0 means to wait. */
export function nextPortion(endpoint: Limits, last: Portion | undefined, open: number, nowMs: number): number {
  if (!last) return smallest(endpoint);
  const tookMs = nowMs - last.atMs;
  // A few requests that hang must not stop the rest.
  if (open > (tookMs > SLOW_MS ? Math.max(last.events, smallest(endpoint)) / 4 : 0)) return 0;
  const factor = tookMs < QUICK_MS ? 2 : tookMs > SLOW_MS ? 0.5 : 1;
  return Math.max(smallest(endpoint), Math.ceil(last.events * factor));
}
