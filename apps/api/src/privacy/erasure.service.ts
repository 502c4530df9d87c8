import { Inject, Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { kindOf, readEnvelope } from '#contracts';
import { Database, type Queryable } from '#database';
import { CONFIG, repeat, type Config } from '#runtime';
import { storesFor, type Caller } from '../access/caller.js';
import { JobRunner } from '../jobs/job-runner.service.js';
import { JobsRepository, type Progress } from '../jobs/jobs.repository.js';
import { FASTEST_PACE, type JobView } from '../jobs/jobs.schemas.js';
import { Stores } from '../tenants/stores.service.js';
import { Customer } from './customer.js';
import * as log from './erasure.repository.js';
import type { ErasureRequest } from './erasure.schemas.js';

const REJECTED_PER_STEP = 50;
const SWEEP_MS = 5000;

interface Work extends ErasureRequest {
  storeIds: string[] | null;
  /** Whether it may also look at rejected records that belong to no store. */
  unplaced: boolean;
}

/** Rejected records come first: one that is resubmitted meanwhile is then met among the events. */
type Position = { rejected: string } | { seq: number };

/** Erases one customer from the log, the backlog, stored requests and answers, and rejected records. */
@Injectable()
export class Erasure implements OnApplicationBootstrap, OnModuleDestroy {
  private stop: (() => Promise<void>) | undefined;

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly database: Database,
    private readonly jobs: JobsRepository,
    private readonly stores: Stores,
    runner: JobRunner,
  ) {
    runner.define<Work, Position>('erase', (transaction, work, position, limit) =>
      position && 'seq' in position
        ? this.eraseEvents(transaction, work, position.seq, limit)
        : this.eraseRejected(transaction, work, position?.rejected ?? ''),
    );
  }

  onApplicationBootstrap(): void {
    this.stop = repeat('finish erasures', SWEEP_MS, async () => {
      const events = await log.erasedWithRemains(
        this.database,
        new Date(Date.now() - this.config.kafkaRetentionDays * 86_400_000),
      );
      if (events.length === 0) return;
      await this.database.transaction(async (transaction) => {
        await log.stopDeliveries(transaction, events);
        await log.forgetExchanges(transaction, events);
      });
    });
  }

  async onModuleDestroy(): Promise<void> {
    await this.stop?.();
  }

  async start(caller: Caller, request: ErasureRequest): Promise<JobView> {
    if (request.store_id) await this.stores.get(caller, request.store_id);
    const work: Work = {
      ...request,
      storeIds: storesFor(caller, request.store_id),
      unplaced: caller.storeIds === null,
    };
    const total = await log.countEvents(this.database, work.storeIds);
    return this.jobs.add(caller, { kind: 'erase', work, total, per_second: FASTEST_PACE });
  }

  private async eraseRejected(transaction: Queryable, work: Work, after: string): Promise<Progress<Position>> {
    const inputs = await log.rejectedAfter(transaction, work.storeIds, work.unplaced, after, REJECTED_PER_STEP);
    const found = inputs.filter(({ store_id, headers, value }) => {
      // An id means this customer only in their own store.
      const customer = new Customer(store_id === work.store_id ? work.customer_id : undefined, work.email);
      const text = value.toString().trim();
      return customer.isIn(
        text,
        /"type"\s*:\s*"customer\./i.test(text) || Object.values(headers).some((topic) => /customer/i.test(topic)),
      );
    });
    await log.emptyRejected(
      transaction,
      found.map(({ id }) => id),
    );
    const last = inputs[REJECTED_PER_STEP - 1];
    return { processed: 0, affected: found.length, position: last ? { rejected: last.id } : { seq: 0 } };
  }

  private async eraseEvents(
    transaction: Queryable,
    work: Work,
    after: number,
    limit: number,
  ): Promise<Progress<Position>> {
    const customer = new Customer(work.customer_id, work.email);
    const events = await log.eventsAfter(transaction, work.storeIds, after, limit);
    const theirs = events.filter(({ type, entity_id, body }) => {
      const aboutCustomer = kindOf(type) === 'customer';
      return (
        (aboutCustomer && entity_id === work.customer_id) ||
        customer.isIn(JSON.stringify(entity_id)) ||
        customer.isIn(readEnvelope(body).data.toString(), aboutCustomer)
      );
    });
    // The answer to a batch, or an object that was loaded later, can name them although the event does not.
    const echoing = events.filter(({ exchanged }) => exchanged.some((text) => customer.isIn(text)));

    const erased = theirs.length > 0 ? await log.emptyEvents(transaction, theirs) : [];
    if (erased.length > 0) await log.stopDeliveries(transaction, erased);
    if (erased.length + echoing.length > 0) await log.forgetExchanges(transaction, [...erased, ...echoing]);
    const last = events.at(-1);
    const more = last && (last.found === limit || last.found > events.length);
    return { processed: events.length, affected: erased.length, position: more ? { seq: last.seq } : null };
  }
}
