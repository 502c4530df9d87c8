/** Bulk work is never slowed below this many events a second. */
const LOWEST_RATE = 100;
/** On a busy machine delays swing whatever bulk work does. So only a long delay slows it below this rate. */
const [USUAL_LOWEST_RATE, LONG_DELAY_MS] = [500, 300];
const FIRST_RATE = 1000;
/** The baseline is an event's delay in an empty pipeline. Bulk work slows down when the delay is this far above it. */
const QUEUE_MS = 65;
/** The same while live events come in. The stages then have time to spare, which ordered work needs for its many steps. */
const QUEUE_BESIDE_LIVE_MS = 45;
/** The baseline is the least delay within this time. It is higher with distant brokers, or on a busy machine. */
const BASELINE_WINDOW_MS = 4000;
/** Samples from this first stretch do not count for the baseline: no delay can show that is longer than the watching. */
const SETTLING_MS = 700;
/** Bulk work lets the queue run empty this often, or its own delay would come to count as the baseline. */
const [DRAIN_EVERY_MS, DRAIN_MS] = [3000, 140];
/** Consumers tell their progress ten times a second, so only the least delay of a longer time is a true one. */
const DELAY_WINDOW_MS = 130;
/** The time over which the rate of the later stages is measured. */
const RATE_WINDOW_MS = 450;
/** A delay this far from the target doubles the rate, or brings it to its least. */
const GAIN_MS = 200;
const [LEAST_FACTOR, GREATEST_FACTOR] = [0.25, 2];

interface Sample {
  at: number;
  delayMs: number;
  admitted: number;
}

/**
 * The rate at which bulk work keeps the later stages busy with a short queue. It is the rate at which they have lately
 * got through that work: a little more while their delay is below the target, and less while it is above.
 */
export class BulkRate {
  perSecond = FIRST_RATE;
  private startedAt: number | undefined;
  private samples: Sample[] = [];

  /** `admitted` counts all the work that has been let through so far. */
  update(sample: Sample, besideLiveEvents = false): void {
    const { at } = sample;
    this.startedAt ??= at;
    const { startedAt } = this;
    this.samples = [...this.samples.filter((one) => at - one.at < BASELINE_WINDOW_MS), sample];
    if (at - startedAt < DELAY_WINDOW_MS) return;
    const latest = this.leastDelayedBefore(at);
    const earlier = this.leastDelayedBefore(at - RATE_WINDOW_MS);
    const done = this.admittedBy(latest.at - latest.delayMs) - this.admittedBy(earlier.at - earlier.delayMs);
    const measured = latest.at > earlier.at ? (1000 * done) / (latest.at - earlier.at) : this.perSecond;
    const settled = this.samples.filter((one) => one.at - startedAt > SETTLING_MS).map(({ delayMs }) => delayMs);
    const queueMs = besideLiveEvents ? QUEUE_BESIDE_LIVE_MS : QUEUE_MS;
    const targetMs = queueMs + (settled.length > 0 ? Math.min(...settled) : 0);
    const isDraining = (at - startedAt) % DRAIN_EVERY_MS > DRAIN_EVERY_MS - DRAIN_MS;
    const factor = isDraining ? 0 : 1 + (targetMs - latest.delayMs) / GAIN_MS;
    const lowest = latest.delayMs < LONG_DELAY_MS && !isDraining ? USUAL_LOWEST_RATE : LOWEST_RATE;
    this.perSecond = Math.max(lowest, measured * Math.min(GREATEST_FACTOR, Math.max(LEAST_FACTOR, factor)));
  }

  private leastDelayedBefore(time: number): Sample {
    const before = this.samples.filter(({ at }) => at <= time);
    const recent = before.filter(({ at }) => time - at < DELAY_WINDOW_MS);
    if (recent.length === 0) return before.at(-1) ?? this.samples[0]!;
    return recent.reduce((least, one) => (one.delayMs <= least.delayMs ? one : least));
  }

  private admittedBy(time: number): number {
    return (this.samples.findLast(({ at }) => at <= time) ?? this.samples[0]!).admitted;
  }
}
