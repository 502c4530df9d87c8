import { Injectable } from '@nestjs/common';
import { RESUBMITS_HEADER, SOURCE_HEADER } from '#contracts';
import { Database, type Queryable } from '#database';
import { Producer } from '#kafka';
import { describeError } from '#runtime';
import type { Caller } from '../access/caller.js';
import { Changes } from '../changes/changes.service.js';
import { badField, conflict, forbidden } from '../http/problem.js';
import { JobRunner } from '../jobs/job-runner.service.js';
import { JobsRepository } from '../jobs/jobs.repository.js';
import type { JobView } from '../jobs/jobs.schemas.js';
import { purposeOf } from '../jobs/purpose.js';
import { waitUntil } from '../jobs/wait-until.js';
import { writeToKafka } from '../storage/availability.js';
import { Stores } from '../tenants/stores.service.js';
import { asNewEvent, withStore } from './corrections.js';
import { countRejected, findRejected, selectionFor, takeResubmittable, unknownStores } from './rejected.repository.js';
import type { RejectedInput, RejectedSelection } from './rejected.repository.js';
import type { BulkResubmission, RejectedDetail, Resubmission } from './rejected.schemas.js';
import { Rejected } from './rejected.service.js';

type Work = RejectedSelection & Resubmission & Pick<BulkResubmission, 'store_map'>;

/** A chunk holds its records in memory, and one can be 2 MiB. */
const LARGEST_CHUNK = 50;

const namesUnknownStore = ({ code, source_id }: Pick<RejectedInput, 'code' | 'source_id'>) =>
  code === 'unknown_store' && !source_id;

function correctedValue(input: RejectedInput, { value: mended, store_map = {}, to_store_id }: Work): Buffer {
  const value = mended === undefined ? input.value : Buffer.from(mended);
  if (input.code === 'conflict') return asNewEvent(value);
  const storeId = new Map(Object.entries(store_map)).get(input.store_id!) ?? to_store_id;
  return storeId && namesUnknownStore(input) ? withStore(value, input.store_id!, storeId) : value;
}

function checkJson(text: string): void {
  try {
    JSON.parse(text.trim());
  } catch (error) {
    throw badField('value', `is not JSON: ${describeError(error)}. Mend it, or dismiss the record`);
  }
}

/** Puts rejected records back into the inbox. */
@Injectable()
export class Resubmitter {
  constructor(
    private readonly database: Database,
    private readonly changes: Changes,
    private readonly producer: Producer,
    private readonly jobs: JobsRepository,
    private readonly stores: Stores,
    private readonly rejected: Rejected,
    runner: JobRunner,
  ) {
    runner.define<Work, true>('resubmit', async (transaction, work, _, most, jobId) => {
      const limit = Math.min(most, LARGEST_CHUNK);
      const count = await this.send(transaction, work, limit, jobId);
      return { processed: count, affected: count, position: count === limit || null };
    });
  }

  /** Answers with what ingest made of it, unless that takes too long. */
  async one(caller: Caller, id: string, request: Resubmission): Promise<RejectedDetail> {
    await this.check(caller, await this.rejected.get(caller, id), request);
    // No transaction can take a record back out of Kafka, so the entry comes first.
    await this.changes.announce(caller);
    const work = { ...request, storeIds: caller.storeIds, ids: [id] };
    const count = await this.database.transaction((transaction) => this.send(transaction, work, 1));
    if (count === 0) throw conflict('Someone else has just dealt with it');
    await waitUntil(() => this.hasOutcome(id));
    return this.rejected.get(caller, id);
  }

  async many(caller: Caller, { per_second, ...request }: BulkResubmission): Promise<JobView> {
    const { to_store_id, store_map = {} } = request;
    if (to_store_id && !request.store_id && !request.ids)
      throw badField('to_store_id', 'needs the mistyped store_id, or ids');
    const work: Work = selectionFor(caller, request);
    const named = to_store_id ? await unknownStores(this.database, work) : [];
    if (named.length > 1)
      throw badField('to_store_id', `would put the records of ${named.join(', ')} into one store. Use store_map`);
    for (const id of new Set([to_store_id, ...Object.values(store_map)])) if (id) await this.stores.get(caller, id);
    const total = await countRejected(this.database, work, 'unmended');
    return this.jobs.add(caller, { kind: 'resubmit', work, purpose: purposeOf(caller, request), total, per_second });
  }

  private async check(caller: Caller, record: RejectedDetail, { to_store_id, value }: Resubmission): Promise<void> {
    if (record.status !== 'open') throw conflict(`It is already ${record.status}`);
    if (!record.resubmittable) throw conflict('It was cut short, or came from an internal topic');
    // The inbox takes events for any store.
    if (value !== undefined && caller.storeIds) throw forbidden('Only a key that covers every store can mend a record');
    if (value !== undefined || record.code === 'invalid_json') checkJson(value ?? record.value!);
    if (!to_store_id) return;
    if (!namesUnknownStore(record))
      throw badField('to_store_id', 'is only for a record of the shared inbox that named an unknown store');
    await this.stores.get(caller, to_store_id);
  }

  /** A record that is rejected again counts only once its successor can be read. */
  private async hasOutcome(id: string): Promise<boolean> {
    const find = (id: string) => findRejected(this.database, { storeIds: null, ids: [id] });
    const record = await find(id);
    return Boolean(record?.successor_id ? await find(record.successor_id) : record?.outcome);
  }

  /** The records count as resubmitted only once Kafka has them. Gives their number. */
  private async send(transaction: Queryable, work: Work, limit: number, jobId?: string): Promise<number> {
    const inputs = await takeResubmittable(transaction, work, limit, jobId);
    const records = inputs.map((input) => ({
      key: input.source_id ?? 'resubmitted',
      value: correctedValue(input, work),
      headers: {
        ...input.headers,
        ...(input.source_id && { [SOURCE_HEADER]: input.source_id }),
        [RESUBMITS_HEADER]: input.id,
      },
    }));
    await writeToKafka(this.producer, () => records.forEach((record) => void this.producer.send('inbox', record)));
    return inputs.length;
  }
}
