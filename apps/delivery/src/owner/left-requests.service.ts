import { Injectable } from '@nestjs/common';
import { groupBy } from '#contracts';
import { noteRecord, Producer } from '#kafka';
import { Timers } from '#runtime';
import type { Task } from '../tasks/task.js';
import { Dispatcher } from '../lanes/dispatcher.service.js';
import { writeNote, type OpenRequests } from '../ownership/hand-over-note.js';
import { Leases } from '../ownership/leases.service.js';
import { Ownership } from '../ownership/ownership.service.js';
import { LOAD_MS } from '../payload/payloads.js';

/** This is added to a request's deadline, since the request may still be waiting for its body to be made. */
const SLACK_MS = 1000;
const TELL_MS = 100;

/**
 * The requests that this process had open at its last hand-over. It tells of their ends on their endpoints'
 * partitions, so that a new owner can use the slots again without asking Postgres.
 */
@Injectable()
export class LeftRequests {
  private handOver = 0;
  private left: { requests: OpenRequests; tasks: Task[] }[] = [];
  /** Set while requests are left. */
  private timers: Timers | undefined;

  constructor(
    private readonly ownership: Ownership,
    private readonly leases: Leases,
    private readonly dispatcher: Dispatcher,
    private readonly producer: Producer,
  ) {}

  async stop(): Promise<void> {
    await this.timers?.stop();
    this.tellEnds();
  }

  /** Call it for each hand-over. Gives the requests that are open now, by endpoint. */
  list(leased: boolean): OpenRequests[] {
    this.tellEnds();
    const shared = { holder: this.leases.shortHolder, leased, handOver: ++this.handOver };
    const now = performance.now();
    this.left = [...groupBy([...this.dispatcher.requests], ([, { id }]) => id)].map(([endpointId, open]) => {
      const times = open.map(([, { timeout_ms, payload }]) => timeout_ms + (payload === 'published' ? 0 : LOAD_MS));
      return {
        requests: { ...shared, endpointId, count: open.length, until: now + Math.max(...times) + SLACK_MS },
        tasks: open.map(([task]) => task),
      };
    });
    if (!this.timers) this.tellUntilAllHaveEnded();
    return this.left.map(({ requests }) => requests);
  }

  private tellUntilAllHaveEnded(): void {
    this.timers = new Timers();
    this.timers.every('tell of ended requests', TELL_MS, () => {
      this.tellEnds();
      if (this.left.length > 0) return;
      void this.timers?.stop();
      this.timers = undefined;
    });
  }

  private tellEnds(): void {
    if (this.left.length === 0) return;
    const changed: OpenRequests[] = [];
    for (const one of this.left) {
      one.tasks = one.tasks.filter((task) => this.dispatcher.requests.has(task));
      if (one.tasks.length === one.requests.count) continue;
      one.requests = { ...one.requests, count: one.tasks.length };
      changed.push(one.requests);
    }
    this.left = this.left.filter(({ tasks }) => tasks.length > 0);
    for (const some of groupBy(changed, ({ endpointId }) => this.ownership.partitionOf(endpointId)).values()) {
      const record = noteRecord(writeNote(some, performance.now()));
      void this.producer.send('deliveries', { ...record, partitionKey: some[0]!.endpointId });
    }
  }
}
