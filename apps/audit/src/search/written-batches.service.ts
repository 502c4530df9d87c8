import { Injectable } from '@nestjs/common';
import { entityIdOf, type MatchedEvent } from '#contracts';
import { batchOf, type IndexBatch } from './index-batch.js';

/** About 15 MB, or eight seconds at the full rate. The index falls this far behind only after an upgrade. */
const MOST_POSTINGS = 1_000_000;

export interface WrittenBatch extends IndexBatch {
  /** The id of the event at `last_seq`. */
  last_id: string;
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

  /** `firstSeq` is that of the first event, and the others follow it without a gap. */
  add(events: readonly MatchedEvent[], firstSeq: number): void {
    // Where several processes write in turn, the indexer has to read the log anyway.
    const isAlone = firstSeq === (this.nextSeq ?? firstSeq);
    this.nextSeq = firstSeq + events.length;
    if (!isAlone || this.size > MOST_POSTINGS) return;
    const batch = batchOf(
      events.map(
        ({ event: { id, type, store_id, source_id = '', entity, accepted_at, body }, endpoint_ids }, index) => {
          const entityId = entityIdOf(entity);
          return {
            seq: firstSeq + index,
            accepted: accepted_at,
            route: `${type} ${store_id} ${source_id} ${endpoint_ids.join(' ')}`,
            entity_id: entityId === id ? null : entityId,
            body,
          };
        },
      ),
    );
    this.batches.push({ ...batch, last_id: events.at(-1)!.event.id });
    this.size += batch.size;
  }

  /** Takes the batches that go on from `indexed` without a gap, and forgets those before them. */
  takeAfter(indexed: number): WrittenBatch[] {
    const later = this.batches.filter(({ first_seq }) => first_seq > indexed);
    const gap = later.findIndex(({ first_seq }, index) => first_seq !== (later[index - 1]?.last_seq ?? indexed) + 1);
    this.batches = gap < 0 ? [] : later.splice(gap);
    this.size = this.batches.reduce((sum, { size }) => sum + size, 0);
    return later;
  }
}
