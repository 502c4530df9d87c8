import { Injectable } from '@nestjs/common';
import { groupBy, type Delivery } from '#contracts';
import { Database, Settings } from '#database';
import type { Batch } from '#kafka';
import { within } from '#runtime';
import { DIRECT_MS, DirectTasks } from '../backlog/direct-tasks.service.js';
import { findClear } from '../backlog/direct.repository.js';
import { RowWriter } from '../backlog/row-writer.service.js';
import { bytesOf, copyBodies, entityKeyOf } from '../tasks/task.js';
import { Dispatcher } from '../lanes/dispatcher.service.js';
import { Lanes } from '../lanes/lanes.service.js';
import { EarlierOwners } from '../ownership/earlier-owners.service.js';
import { Ownership } from '../ownership/ownership.service.js';
import { Drainer } from './drainer.service.js';
import { WRITE_MS } from './hand-over.service.js';

/** What all direct tasks together may hold in memory. */
const DIRECT_BYTES = 8 << 20;

/** Several deliveries of one entity go through the backlog together. */
const aloneOfTheirEntity = (deliveries: readonly Delivery[]): Delivery[] =>
  [...groupBy(deliveries, ({ event }) => event.entity).values()].filter(({ length }) => length === 1).flat();

/**
 * Lets an ordered delivery pass the backlog by, if this process owns its endpoint, the receiver is prompt, and no other
 * event of its entity waits. That spares a healthy delivery the writing, reading and removal of a row.
 */
@Injectable()
export class Bypass {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly ownership: Ownership,
    private readonly earlierOwners: EarlierOwners,
    private readonly direct: DirectTasks,
    private readonly rows: RowWriter,
    private readonly lanes: Lanes,
    private readonly dispatcher: Dispatcher,
    private readonly drainer: Drainer,
  ) {}

  /** Starts those of a batch's ordered deliveries that can go at once. The others are given back, for the backlog. */
  async startOrGiveBack(deliveries: readonly Delivery[], batch: Batch): Promise<readonly Delivery[]> {
    const followers = deliveries.filter((delivery) => this.direct.hasEntityOf(delivery));
    const candidates = this.drainer.takesWork ? this.candidatesAmong(deliveries) : [];
    if (followers.length + candidates.length === 0) return deliveries;
    let started = new Set<Delivery>();
    await this.drainer.inNextRound(async () => {
      if (followers.length > 0) await this.storeDirectTasksAheadOf(followers);
      if (candidates.length > 0) started = new Set(await this.start(candidates, batch));
    });
    return deliveries.filter((delivery) => !started.has(delivery));
  }

  /** Call it before `held` is handed over. Without Postgres, the next reader gets the records of direct tasks again. */
  async giveUp(): Promise<void> {
    if (this.direct.bytes === 0) return;
    this.direct.markForStoring();
    if (this.settings.reachable) await within(WRITE_MS, this.drainer.flush()).catch(() => undefined);
    this.direct.abandonRecords();
  }

  /** Those that are likely to end before they would have to be stored, as far as memory allows. */
  private candidatesAmong(deliveries: readonly Delivery[]): Delivery[] {
    const now = Date.now();
    const candidates: Delivery[] = [];
    let { bytes } = this.direct;
    for (const [endpointId, own] of groupBy(deliveries, ({ endpoint_id }) => endpoint_id)) {
      const lane = this.mayTake(endpointId) ? this.lanes.of(endpointId) : undefined;
      const room = lane?.roomWithin(DIRECT_MS / 2, now);
      if (!lane || !room) continue;
      for (const delivery of aloneOfTheirEntity(own).slice(0, room)) {
        if (delivery.sequence > 0 || bytes + bytesOf(delivery) > DIRECT_BYTES) continue;
        if (this.direct.hasEntityOf(delivery) || this.dispatcher.holdReason(lane, delivery)) continue;
        bytes += bytesOf(delivery);
        candidates.push(delivery);
      }
    }
    return candidates;
  }

  private mayTake(endpointId: string): boolean {
    return this.ownership.owns(endpointId) && !this.earlierOwners.haveUnleased(endpointId);
  }

  private storeDirectTasksAheadOf(followers: readonly Delivery[]): Promise<void> {
    const entities = new Set(followers.map(({ endpoint_id, event }) => entityKeyOf(endpoint_id, event)));
    this.direct.markForStoring(({ endpointId, event }) => entities.has(entityKeyOf(endpointId, event)));
    return this.rows.write(() => this.direct.storeMarked());
  }

  private async start(candidates: readonly Delivery[], batch: Batch): Promise<Delivery[]> {
    const { clear, settingsVersion } = await findClear(this.database.prepared, candidates);
    // A pause or a new URL that the API has answered for must count for these deliveries.
    if (settingsVersion !== this.settings.version) await this.settings.confirm();
    if (batch.signal.aborted || !this.drainer.takesWork) return [];
    const deliveries = clear.filter(({ endpoint_id }) => this.mayTake(endpoint_id));
    if (deliveries.length === 0) return [];
    copyBodies(deliveries);
    const { tasks, durable } = this.direct.open(deliveries);
    batch.commitAfter(durable);
    this.lanes.add(tasks);
    return deliveries;
  }
}
