/** Timers fire late. A rate limit may catch up this much, and no more. */
const RATE_SLACK_MS = 20;

/** When a lane's requests start. The wait follows from the last start, so a changed rate limit counts at once. */
export class Pacing {
  /** How many requests have started. {@link giveBack} knows the latest start by this number. */
  starts = 0;
  private lastSlotAt = -Infinity;
  private slotBeforeAt = -Infinity;
  private timer: { handle: NodeJS.Timeout; at: number } | undefined;
  private counts = { second: 0, now: 0, before: 0 };

  constructor(private readonly wake: () => void) {}

  readyAt(rate: number | null): number {
    return rate ? this.lastSlotAt + 1000 / rate : 0;
  }

  sent(rate: number | null, tasks: number, now: number): void {
    this.starts++;
    this.slotBeforeAt = this.lastSlotAt;
    this.lastSlotAt = Math.max(this.readyAt(rate), now - RATE_SLACK_MS);
    this.count(tasks, now);
  }

  /** A start that led to no request frees its slot, unless a later one is already spaced from it. */
  giveBack(start: number): void {
    if (start === this.starts) this.lastSlotAt = this.slotBeforeAt;
  }

  /** Tasks sent in about the last second. */
  recentlySent(now: number): number {
    this.count(0, now);
    return Math.max(this.counts.now, this.counts.before);
  }

  wakeAt(at: number, now: number): void {
    if (this.timer && this.timer.at <= at) return;
    clearTimeout(this.timer?.handle);
    const fire = () => {
      this.timer = undefined;
      this.wake();
    };
    this.timer = { at, handle: setTimeout(fire, Math.ceil(at - now)).unref() };
  }

  private count(tasks: number, now: number): void {
    const second = Math.floor(now / 1000);
    if (second !== this.counts.second)
      this.counts = { second, now: 0, before: second === this.counts.second + 1 ? this.counts.now : 0 };
    this.counts.now += tasks;
  }
}
