import { randomInt } from 'node:crypto';
import { DOMAIN_TOPICS, type Topic } from '#contracts';
import type { Occurrence } from './repeats.js';

export const RECENT_IDS = 75_000;
const BUCKET_BITS = 17;

/** The places of an entry's numbers. `EARLIER` is the entry that was the newest of its bucket before it. */
const [ID_HIGH, ID_LOW, EARLIER, TOPIC, PARTITION, OFFSET, ACCEPTED_AT, FINGERPRINT] = [0, 1, 2, 3, 4, 5, 6, 7];
const ENTRY_NUMBERS = 8;
const FORGOTTEN = -1;

/** An id's 24 hex digits are two numbers of 48 bits, which a double holds exactly. */
const HALF_DIGITS = 12;
const [HIGH_AT, LOW_AT] = ['evt_'.length, 'evt_'.length + HALF_DIGITS];

const numberOf = (topic: Topic): number => DOMAIN_TOPICS.findIndex((one) => one === topic);

function halfOf(id: string, from: number): number {
  let half = 0;
  for (let at = from; at < from + HALF_DIGITS; at++) {
    const code = id.charCodeAt(at);
    // The codes of 0 to 9 end in their value, and those of a to f in 9 less.
    half = 16 * half + (code & 15) + 9 * (code >> 6);
  }
  return half;
}

/**
 * The newest occurrences, which the event log may not have yet. They lie in a ring of numbers: as objects, each would
 * live long enough to be copied twice by the garbage collector.
 */
export class RecentOccurrences {
  private readonly ring = new Float64Array(RECENT_IDS * ENTRY_NUMBERS);
  /** The newest entry of each bucket. Entries count up from 1, and are gone once the ring has come round to them. */
  private readonly buckets = new Float64Array(2 ** BUCKET_BITS);
  /** Odd, and unknown to publishers, who could else choose keys whose ids all share a bucket. */
  private readonly multiplier = 2 * randomInt(2 ** 30, 2 ** 31) + 1;
  private newest = 0;

  get(id: string): Occurrence | undefined {
    const { ring } = this;
    const [high, low] = [halfOf(id, HIGH_AT), halfOf(id, LOW_AT)];
    for (let entry = this.buckets[this.bucketOf(high, low)]!; entry > Math.max(0, this.newest - RECENT_IDS);) {
      const at = (entry % RECENT_IDS) * ENTRY_NUMBERS;
      if (ring[at + ID_HIGH] === high && ring[at + ID_LOW] === low) return this.occurrenceAt(at, id);
      entry = ring[at + EARLIER]!;
    }
    return undefined;
  }

  add({ id, topic, partition, offset, accepted_at, fingerprint }: Occurrence & { topic: Topic }): void {
    const { ring } = this;
    const [high, low] = [halfOf(id, HIGH_AT), halfOf(id, LOW_AT)];
    const bucket = this.bucketOf(high, low);
    const at = (++this.newest % RECENT_IDS) * ENTRY_NUMBERS;
    ring[at + ID_HIGH] = high;
    ring[at + ID_LOW] = low;
    ring[at + EARLIER] = this.buckets[bucket]!;
    ring[at + TOPIC] = numberOf(topic);
    ring[at + PARTITION] = partition;
    ring[at + OFFSET] = offset;
    ring[at + ACCEPTED_AT] = accepted_at;
    ring[at + FINGERPRINT] = fingerprint;
    this.buckets[bucket] = this.newest;
  }

  /** Forgets what was seen on other partitions. A record that Kafka has lost must not make its resend a repeat. */
  keepOnly(partitions: readonly { topic: Topic; partition: number }[]): void {
    const { ring } = this;
    const kept = DOMAIN_TOPICS.map(() => new Set<number>());
    for (const { topic, partition } of partitions) kept[numberOf(topic)]!.add(partition);
    for (let at = 0; at < ring.length; at += ENTRY_NUMBERS)
      if (!kept[ring[at + TOPIC]!]?.has(ring[at + PARTITION]!)) ring[at + TOPIC] = FORGOTTEN;
  }

  private bucketOf(high: number, low: number): number {
    return Math.imul(high ^ low, this.multiplier) >>> (32 - BUCKET_BITS);
  }

  private occurrenceAt(at: number, id: string): Occurrence | undefined {
    const { ring } = this;
    if (ring[at + TOPIC] === FORGOTTEN) return undefined;
    return {
      id,
      partition: ring[at + PARTITION]!,
      offset: ring[at + OFFSET]!,
      accepted_at: ring[at + ACCEPTED_AT]!,
      fingerprint: ring[at + FINGERPRINT]!,
    };
  }
}
