import { Injectable } from '@nestjs/common';
import { Database } from '#database';
import { resubmittedIdOf, type KafkaRecord } from '#kafka';
import { describeError, log } from '#runtime';
import { Rejections } from '../events/rejections.service.js';

/** Tells the operator who resubmitted a rejected record what became of it. */
@Injectable()
export class Resubmissions {
  constructor(
    private readonly database: Database,
    private readonly rejections: Rejections,
  ) {}

  /** Stores the outcomes once they are `durable`. Nothing waits for that, so the inbox flows while Postgres is away. */
  noteOutcomes(records: readonly KafkaRecord[], durable: Promise<unknown>): void {
    const outcomes = records.flatMap((record) => {
      const id = resubmittedIdOf(record);
      return id ? { id, successor_id: this.rejections.idOf(record) } : [];
    });
    if (outcomes.length === 0) return;
    durable
      .then(() =>
        this.database.rows(
          `UPDATE rejected r SET successor_id = given.successor_id,
           outcome = CASE WHEN given.successor_id IS NULL THEN 'accepted' ELSE 'rejected' END
         FROM json_to_recordset($1) AS given(id text, successor_id text) WHERE r.id = given.id`,
          [JSON.stringify(outcomes)],
        ),
      )
      .catch((error: unknown) =>
        log.warn({ error: describeError(error) }, 'could not store the outcome of a resubmission'),
      );
  }
}
