import { Injectable } from '@nestjs/common';
import { entityIdOf, type MatchedEvent } from '#contracts';
import { batchOf, type IndexBatch, type UnindexedEvent } from './index-batch.js';

/** About 15 MB: six seconds of small orders at the full rate, or two of large ones. */
const MOST_POSTINGS = 1_000_000;

export interface WrittenBatch extends IndexBatch {
  /** The id of the event at `last_seq`. */
  last_id: string;
}

function unindexed({ event, endpoint_ids }: MatchedEvent, seq: number): UnindexedEvent {
  const { id, type, store_id, source_id = '', entity, accepted_at, body } = event;
  const entityId = entityIdOf(entity);
  const route = `${type} ${store_id} ${source_id} ${endpoint_ids.join(' ')}`;
  return { seq, accepted: accepted_at, route, entity_id: entityId === id ? null : entityId, body };
}

/**
 * The terms of what this process has just logged, which spare the indexer reading those events back. That would cost
 * more than all the rest of its work. They are only a short cut: whatever is missing here is read from the log.
 */
@Injectable()
export class WrittenBatches {
  private batches: WrittenBatch[] = [];
  private size = 0;
  private nextSeq: number | undefined;
  private hashing: Promise<void> = Promise.resolve();

  /** Resolves once all that was added so far is hashed. */
  get hashed(): Promise<void> {
    return this.hashing;
  }

  /**
   * Hashes events while Postgres stores the next ones, and resolves when it begins. `firstSeq` is that of the first
   * event, and the others follow it without a gap.
   */
  add(events: readonly MatchedEvent[], firstSeq: number): Promise<void> {
    const earlier = this.hashing;
    // The indexer reads a batch that has failed here from the log, and reports the error if it meets it too.
    this.hashing = earlier.then(() => this.hash(events, firstSeq)).catch(() => undefined);
    return earlier;
  }

  /** Takes the batches that go on from `indexed` without a gap, and forgets those before them. */
  async takeAfter(indexed: number): Promise<WrittenBatch[]> {
    await this.hashed;
    const later = this.batches.filter(({ first_seq }) => first_seq > indexed);
    const gap = later.findIndex(({ first_seq }, index) => first_seq !== (later[index - 1]?.last_seq ?? indexed) + 1);
    this.batches = gap < 0 ? [] : later.splice(gap);
    this.size = this.batches.reduce((sum, { size }) => sum + size, 0);
    return later;
  }

  private async hash(events: readonly MatchedEvent[], firstSeq: number): Promise<void> {
    // Where several processes write in turn, the indexer has to read the log anyway.
    const isAlone = firstSeq === (this.nextSeq ?? firstSeq);
    this.nextSeq = firstSeq + events.length;
    if (!isAlone || this.size > MOST_POSTINGS) return;
    const batch = await batchOf(events.map((event, index) => unindexed(event, firstSeq + index)));
    this.batches.push({ ...batch, last_id: events.at(-1)!.event.id });
    this.size += batch.size;
  }
}
