import { setTimeout as sleep } from 'node:timers/promises';
import type { Consumer, EachBatchPayload, Kafka } from 'kafkajs';
import type { Topic } from '#contracts';
import {
  addReadinessCheck,
  Batcher,
  deferred,
  describeError,
  log,
  persist,
  repeat,
  within,
  type Config,
} from '#runtime';
import { Assignment, type OwnedPartition } from './assignment.js';
import type { BatchHandler, OwnershipHooks, Subscription } from './batch.js';
import { prefixed } from './client.js';
import { FetchPace } from './fetch-pace.js';
import { assignerWith, type Group } from './internals.js';
import { OffsetTracker } from './offset-tracker.js';

const SESSION_MS = 8000;
const HEARTBEAT_MS = 400;
/** A crash repeats the work of this long. */
const COMMIT_MS = 100;
/** Longer than the longest send, shorter than the group's patience in a rebalance. */
const HAND_OVER_MS = 35_000;

/** A member of a consumer group that commits only durable work, hands over cleanly, and starts again after any failure. */
export class BatchConsumer {
  readonly pace: FetchPace;
  private assignment: Assignment | undefined;
  private joining: Promise<void> | undefined;
  private handingOver: Promise<void> | undefined;
  private heardAt = 0;
  private stopped = false;
  private readonly stopping = deferred();
  private readonly commits = new Batcher(() => this.commit(), COMMIT_MS);
  private readonly running: Promise<void>;

  constructor(
    private readonly kafka: Kafka,
    private readonly config: Config,
    private readonly subscription: Subscription,
    private readonly handler: BatchHandler,
    private readonly hooks: OwnershipHooks = {},
  ) {
    this.pace = new FetchPace(subscription.lingerMs);
    this.running = this.supervise();
  }

  /** Whether the group has heard from this member so recently that it cannot have given its partitions away. */
  get inSession(): boolean {
    return Date.now() - this.heardAt < SESSION_MS / 2;
  }

  /** Runs `work` between two batches. Its `unpin` ends what `Batch.pin` began; with `rewind`, all since is read again. */
  betweenBatches(work: (unpin: (rewind: boolean) => void) => void): void {
    const { assignment } = this;
    assignment?.betweenBatches(() => work((rewind) => assignment.unpin(rewind)));
  }

  stop(): Promise<void> {
    this.stopped = true;
    this.stopping.resolve();
    return this.running;
  }

  private async supervise(): Promise<void> {
    const { group, optional } = this.subscription;
    const dropCheck = addReadinessCheck(() =>
      this.inSession || optional ? undefined : `the ${group} consumer has no contact with Kafka`,
    );
    for (let failures = 0; !this.stopped; failures++) {
      const consumer = this.createConsumer();
      const crash = deferred<unknown>();
      consumer.on('consumer.crash', ({ payload }) => crash.resolve(payload.error));
      consumer.on('consumer.heartbeat', () => ((this.heardAt = Date.now()), (failures = 0)));
      this.run(consumer).catch(crash.resolve);
      const error = await Promise.race([crash.promise, this.stopping.promise]);
      // A new cluster makes its first consumers fail once, while it sets up their coordinator.
      if (!this.stopped && failures % 10 === 1)
        log.warn({ group, error: describeError(error) }, 'a consumer lost Kafka; starting it again');
      await this.handOver();
      await within(SESSION_MS, consumer.disconnect()).catch(() => undefined);
      await Promise.race([sleep(Math.min(1000, 100 * (failures + 1))), this.stopping.promise]);
    }
    dropCheck();
  }

  private createConsumer(): Consumer {
    const { group } = this.subscription;
    return this.kafka.consumer({
      groupId: prefixed(this.config, group),
      partitionAssigners: [
        assignerWith({
          aroundJoin: (member, join) =>
            (this.joining ??= this.rejoin(member, join).finally(() => (this.joining = undefined))),
          aroundFetch: (member, broker, fetch) => this.pace.run(member, broker, fetch),
        }),
      ],
      sessionTimeout: SESSION_MS,
      heartbeatInterval: HEARTBEAT_MS,
      maxBytes: 2 << 20,
      maxBytesPerPartition: 1 << 19,
      allowAutoTopicCreation: false,
      retry: { restartOnFailure: () => Promise.resolve(false) },
    });
  }

  private async run(consumer: Consumer): Promise<void> {
    await consumer.connect();
    await consumer.subscribe({
      topics: this.subscription.topics.map((topic) => prefixed(this.config, topic)),
      fromBeginning: true,
    });
    await consumer.run({ autoCommit: false, eachBatch: (payload) => this.enqueue(payload) });
  }

  /** Only queues, because a broker's next fetch waits for this to return. */
  private async enqueue(payload: EachBatchPayload): Promise<void> {
    const { assignment } = this;
    if (!assignment || payload.isStale()) return;
    assignment.take(payload.batch);
    while (assignment.full) {
      await within(HEARTBEAT_MS, assignment.room()).catch(() => undefined);
      await payload.heartbeat();
    }
  }

  private async rejoin(group: Group, join: () => Promise<void>): Promise<void> {
    await this.handOver();
    if (this.stopped) throw new Error('the consumer is stopping');
    await join();
    await group.offsetManager.resolveOffsets();
    if (this.stopped) return;
    const committed = group.offsetManager.committedOffsets();
    const partitions = group.assigned().flatMap(({ topic: name, partitions }) =>
      partitions.map((partition): OwnedPartition => ({
        topic: name.slice(prefixed(this.config, '').length) as Topic,
        name,
        partition,
        offsets: new OffsetTracker(Number(committed[name]![partition])),
      })),
    );
    this.heardAt = Date.now();
    this.assignment = new Assignment(
      group,
      partitions,
      this.subscription,
      this.handler,
      () => void this.commits.add().catch(() => undefined),
    );
    this.hooks.assigned?.(partitions);
  }

  private handOver(): Promise<void> {
    return (this.handingOver ??= this.finishAssignment().finally(() => (this.handingOver = undefined)));
  }

  private async finishAssignment(): Promise<void> {
    const { assignment } = this;
    if (!assignment) return;
    // During a rebalance a heartbeat is answered with an error, but it still keeps the member alive.
    const beat = () =>
      assignment.group.heartbeat({ interval: 0 }).then(
        () => true,
        (error: { type?: string }) => error.type === 'REBALANCE_IN_PROGRESS',
      );
    const stopBeating = repeat('heartbeat', HEARTBEAT_MS, async () => (await beat()) && (this.heardAt = Date.now()));
    const finish = async () => {
      await Promise.all([assignment.end(), this.hooks.handOver?.()]);
      await assignment.released();
      await persist('commit offsets', () => this.commits.add(), AbortSignal.timeout(1000));
    };
    await within(HAND_OVER_MS, finish()).catch((error: unknown) =>
      log.warn(
        { group: this.subscription.group, error: describeError(error) },
        'handed over without a last commit; some work will repeat',
      ),
    );
    this.assignment = undefined;
    void stopBeating();
  }

  private async commit(): Promise<void> {
    const { assignment } = this;
    const moved = (assignment?.partitions ?? [])
      .map((owned) => ({ ...owned, offset: owned.offsets.commitPoint }))
      .filter(({ offsets, offset }) => offset > offsets.committed);
    if (!assignment || moved.length === 0) return;
    const topics = [...new Set(moved.map(({ name }) => name))].map((topic) => ({
      topic,
      partitions: moved
        .filter(({ name }) => name === topic)
        .map(({ partition, offset }) => ({ partition, offset: String(offset) })),
    }));
    try {
      await assignment.group.commitOffsets({ topics });
    } catch (error) {
      setTimeout(() => void this.commits.add().catch(() => undefined), 1000).unref();
      throw error;
    }
    for (const { offsets, offset } of moved) offsets.committed = offset;
  }
}
