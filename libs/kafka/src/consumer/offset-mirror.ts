import { log, within } from '#runtime';
import type { OwnedPartition } from './assignment.js';
import type { OffsetStore } from './batch.js';
import { OffsetTracker } from './offset-tracker.js';

const LOAD_MS = 1000;

/**
 * Keeps one assignment's offsets in the database that its handler writes to, always at or ahead of Kafka's commits.
 * Offsets there that are behind the commits are those of a restored backup, and reading goes back to them.
 */
export class OffsetMirror {
  private readonly saved = new Map<OwnedPartition, number>();

  constructor(
    private readonly store: OffsetStore,
    private readonly partitions: readonly OwnedPartition[],
  ) {}

  /** Call it before reading. If the store does not answer, the first {@link save} finds out instead. */
  async rewind(firstOffsetOf: (owned: OwnedPartition) => Promise<number>): Promise<void> {
    const all = await within(LOAD_MS, this.store.load()).catch(() => []);
    for (const owned of this.partitions) {
      const { topic, partition, offsets, shortened } = owned;
      const committed = offsets.handled;
      const stored = all.find((one) => one.topic === topic && one.partition === partition)?.offset ?? committed;
      this.saved.set(owned, Math.min(stored, committed));
      if (stored >= committed) continue;
      const start = Math.max(stored, await firstOffsetOf(owned));
      if (start >= committed) continue;
      log.warn({ topic, partition, committed, start }, 'the database lacks records that were read; reading them again');
      owned.offsets = new OffsetTracker(start);
      // The commit stays where it is, which shows other services that the database is still catching up.
      if (!shortened) owned.offsets.committed = committed;
    }
  }

  /** False if the database has lost offsets that were saved, and with them their records. */
  async save(points: ReadonlyMap<OwnedPartition, number>): Promise<boolean> {
    const offsets = [...points].map(([owned, offset]) => ({
      topic: owned.topic,
      partition: owned.partition,
      offset,
      previous: this.saved.get(owned)!,
    }));
    if (!(await this.store.save(offsets))) return false;
    for (const [owned, offset] of points) this.saved.set(owned, offset);
    return true;
  }
}
