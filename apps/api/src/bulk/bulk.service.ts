import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { DELIVERY_STATUSES } from '#contracts';
import { issueCommands } from '#database';
import { sharedClock, Timers } from '#runtime';
import { storesFor, type Caller } from '../access/caller.js';
import type { DeliveryFilter } from '../deliveries/deliveries.schemas.js';
import { Endpoints } from '../endpoints/endpoints.service.js';
import { badField } from '../http/problem.js';
import { JobRunner, type ChunkHandler } from '../jobs/job-runner.service.js';
import { JobsRepository } from '../jobs/jobs.repository.js';
import { purposeOf } from '../jobs/purpose.js';
import { FASTEST_PACE, type JobView } from '../jobs/jobs.schemas.js';
import { LogReader } from '../storage/log-reader.service.js';
import { UNDELIVERED, unsettledEndpoints, type Selected, type Selection } from './bulk.repository.js';
import type { BulkRequest, CountQuery, CountView } from './bulk.schemas.js';
import { Selections } from './selections.service.js';

const COUNTED = 10_000;
const SWEEP_MS = 60_000;

/** A request by ids that is sent twice finds them delivered the second time, and must leave them alone. */
const NOT_DELIVERED = DELIVERY_STATUSES.filter((status) => status !== 'delivered');

const handlerThat =
  (action: 'replay' | 'discarded', selections: Selections): ChunkHandler<Selection, Selected> =>
  async (transaction, selection, after, limit, jobId) => {
    const keys = await selections.next(transaction, selection, after, limit);
    const commands = await issueCommands(transaction, selection.reason ?? action, keys, jobId);
    return { processed: keys.length, affected: commands.length, position: keys[limit - 1] ?? null };
  };

/** Replays and discards many deliveries, as jobs. */
@Injectable()
export class Bulk implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly timers = new Timers();

  constructor(
    private readonly log: LogReader,
    private readonly jobs: JobsRepository,
    private readonly endpoints: Endpoints,
    private readonly selections: Selections,
    runner: JobRunner,
  ) {
    runner.define('replay', handlerThat('replay', selections));
    runner.define('discard', handlerThat('discarded', selections));
  }

  /** An attempt that was under way when its endpoint was deleted can fail after the deletion's own job has ended. */
  onApplicationBootstrap(): void {
    this.timers.every('cancel the deliveries of deleted endpoints', SWEEP_MS, async () => {
      for (const id of await unsettledEndpoints(this.log)) await this.endWaiting(null, id);
    });
  }

  async onModuleDestroy(): Promise<void> {
    await this.timers.stop();
  }

  async count(caller: Caller, { pin, ...filter }: CountQuery): Promise<CountView> {
    const as_of = sharedClock.now();
    const selection = await this.selections.planned({ ...(await this.select(caller, filter)), as_of });
    const count = await this.selections.count(selection, COUNTED + 1);
    const pinned = {
      as_of: as_of.toISOString(),
      since: filter.since?.toISOString(),
      failed_since: filter.failed_since?.toISOString(),
    };
    return { count: Math.min(count, COUNTED), more: count > COUNTED, ...(pin && { pinned }) };
  }

  async start(caller: Caller, kind: 'replay' | 'discard', request: BulkRequest): Promise<JobView> {
    const { per_second, as_of, versions, ...filter } = request;
    if (filter.since && filter.until && filter.since > filter.until) throw badField('since', 'must be before until');
    if (versions && !Object.keys(versions).every((id) => filter.ids?.includes(id)))
      throw badField('versions', 'may name only deliveries that are in ids');
    const status = filter.status ?? (filter.ids ? undefined : ['failed' as const]);
    const work = await this.selections.planned({
      ...(await this.select(caller, filter)),
      status: status ?? NOT_DELIVERED,
      versions,
      // Without an end, a job would chase new events, and deliveries that another job has just sent.
      as_of: new Date(Math.min(sharedClock.now().getTime(), as_of?.getTime() ?? Infinity)),
    });
    const total = await this.selections.count(work, null);
    const purpose = purposeOf(caller, { ...filter, status });
    return this.jobs.add(caller, { kind, work, purpose, total, per_second, endpoint_id: filter.endpoint_id });
  }

  /**
   * Cancels all that a deleted endpoint has not got. Delivery would cancel a retry only when it is due, which may be
   * hours away, and a dead letter never.
   */
  async endWaiting(caller: Caller | null, endpoint_id: string): Promise<void> {
    const reason = 'endpoint_deleted';
    const work: Selection = { storeIds: null, endpointIds: [endpoint_id], status: UNDELIVERED, reason };
    const total = await this.selections.count(work, null);
    if (total === 0) return;
    const purpose = { endpoint_id, reason } as const;
    await this.jobs.add(caller, { kind: 'discard', work, purpose, total, per_second: FASTEST_PACE, endpoint_id });
  }

  private async select(caller: Caller, { store_id, ...filter }: DeliveryFilter): Promise<Selection> {
    return { ...filter, storeIds: storesFor(caller, store_id), endpointIds: await this.endpoints.idsWithin(caller) };
  }
}
