/** How quickly an endpoint has been answering. It decides its share of the memory and time that all lanes compete for. */
export type LatencyClass = 'prompt' | 'untried' | 'slow';

const PROMPT_MS = 2000;
/** Requests count as hanging once none has ended for this long, or for several times what the last one took. */
const STALLED_MS = 250;
const STALLED_LATENCIES = 4;

/** Follows the requests to one endpoint, to tell its latency class. */
export class Responsiveness {
  /** What the last request took. */
  latencyMs = 0;
  private last: LatencyClass;
  private progressAt = 0;

  constructor(startsSlow: boolean) {
    this.last = startsSlow ? 'slow' : 'untried';
  }

  /** `inFlight` does not count the request that starts. */
  started(inFlight: number, now: number): void {
    if (inFlight === 0) this.progressAt = now;
  }

  ended(answered: boolean, latencyMs: number, now: number): void {
    if (latencyMs >= PROMPT_MS) this.last = 'slow';
    else if (answered) this.last = 'prompt';
    // One connection that is reset must not put a healthy endpoint behind all that hang.
    else this.last = this.last === 'prompt' ? 'untried' : 'slow';
    this.latencyMs = latencyMs;
    this.progressAt = now;
  }

  latencyClass(inFlight: number, now: number): LatencyClass {
    if (inFlight === 0) return this.last;
    const stalledAfterMs = Math.max(STALLED_MS, STALLED_LATENCIES * this.latencyMs);
    return this.last === 'prompt' && now - this.progressAt < stalledAfterMs ? 'prompt' : 'slow';
  }
}
