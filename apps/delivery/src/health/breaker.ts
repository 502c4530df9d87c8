const FAILURES_TO_OPEN = 20;
const FIRST_PROBE_MS = 1000;
const LONGEST_PROBE_MS = 10_000;
const RAMP_STEP_MS = 250;

/** Opens when many different deliveries fail in a row, lets one through now and then, and after a success ramps up. */
export class Breaker {
  /** When the next probe may go; undefined while it is closed. */
  private probeAt: number | undefined;
  private probeWaitMs = FIRST_PROBE_MS;
  private readonly failed = new Set<string>();
  /** How many requests may be in flight while it ramps up. */
  private window = Infinity;
  private grownAt = 0;

  get isOpen(): boolean {
    return this.probeAt !== undefined;
  }

  /** How many requests may be in flight. */
  allowance(now: number): number {
    return this.probeAt === undefined ? this.window : Number(now >= this.probeAt);
  }

  /** The receiver gave an answer that needs no retry. */
  answered(now: number): void {
    if (this.failed.size > 0) this.failed.clear();
    if (this.isOpen) {
      this.probeAt = undefined;
      this.window = 1;
      this.grownAt = now;
    } else if (this.window !== Infinity && now - this.grownAt >= RAMP_STEP_MS) {
      this.window = this.window >= 1024 ? Infinity : this.window * 2;
      this.grownAt = now;
    }
  }

  failedRetryably(eventId: string, now: number): void {
    if (this.probeAt === undefined) {
      if (this.failed.add(eventId).size >= FAILURES_TO_OPEN) this.open(now);
    } else if (now >= this.probeAt) {
      this.probeWaitMs = Math.min(LONGEST_PROBE_MS, this.probeWaitMs * 2);
      this.probeAt = now + this.probeWaitMs;
    }
  }

  open(now: number): void {
    this.probeWaitMs = FIRST_PROBE_MS;
    this.probeAt = now + FIRST_PROBE_MS;
  }
}
