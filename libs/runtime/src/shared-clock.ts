/** Two clocks are taken to drift apart by no more than this share of the time that passes. */
const DRIFT = 0.0002;

/**
 * Postgres's clock, which is the one that all services share. Each reading of it bounds the difference to this
 * process's own, so the time is known as a range about one round trip wide. Before any reading it is this machine's.
 */
export class SharedClock {
  /** The bounds of the shared time minus `performance.now()`, as of `at`. */
  private known: { least: number; most: number; at: number } | undefined;

  /** Notes a time that Postgres gave between two values of `performance.now()`. */
  observe(time: number, askedAt: number, answeredAt: number): void {
    const seen = { least: time - answeredAt, most: time - askedAt };
    const before = this.boundsAt(answeredAt) ?? seen;
    const both = { least: Math.max(seen.least, before.least), most: Math.min(seen.most, before.most) };
    // If the old and the new bounds exclude each other, a clock was set, and only the new ones count.
    this.known = { ...(both.least <= both.most ? both : seen), at: answeredAt };
  }

  /** This machine's time, moved into the range if it lies outside. */
  now(): Date {
    const at = performance.now();
    const { least = -Infinity, most = Infinity } = this.boundsAt(at) ?? {};
    return new Date(Math.min(Math.max(Date.now(), at + least), at + most));
  }

  /** The most milliseconds by which this machine's clock may be behind. Negative if it is ahead. */
  get behindMs(): number {
    const at = performance.now();
    const bounds = this.boundsAt(at);
    return bounds ? Math.floor(at + bounds.most) - Date.now() : 0;
  }

  private boundsAt(at: number): { least: number; most: number } | undefined {
    if (!this.known) return undefined;
    const drift = (at - this.known.at) * DRIFT;
    return { least: this.known.least - drift, most: this.known.most + drift };
  }
}

export const sharedClock = new SharedClock();
