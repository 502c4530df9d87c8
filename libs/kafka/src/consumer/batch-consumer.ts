import { setTimeout as sleep } from 'node:timers/promises';
import type { Consumer, EachBatchPayload, Kafka } from 'kafkajs';
import {
  addReadinessCheck,
  Batcher,
  deferred,
  describeError,
  keepTrying,
  log,
  Timers,
  within,
  type Config,
} from '#runtime';
import { prefixed } from '../client.js';
import { kafkajs, withHooks, type FetchedBatch, type Group } from '../patches/index.js';
import { Assignment } from './assignment.js';
import type { BatchHandler, OwnershipHooks, Subscription } from './batch.js';
import { FetchPace } from './fetch-pace.js';
import { Fetches, rejoinNeeded } from './fetches.js';
import { OffsetMirror } from './offset-mirror.js';
import { commitPositions, readFirstOffset, readPositions } from './positions.js';
import { Session, SESSION_MS } from './session.js';
import { stickyAssigner, type Partitions } from './sticky-assigner.js';

/** Progress is committed this often, so a crash repeats about this much work. */
const COMMIT_MS = 100;
const COMMIT_RETRY_MS = 1000;
/** How soon a quiet consumer notices that its database was restored. */
const MIRROR_CHECK_MS = 2000;
/** A hand-over may take longer than the longest send, but not as long as the group waits for a member to rejoin. */
const HAND_OVER_MS = 35_000;
const SMALL_FETCH = { maxBytes: 2 << 20, maxBytesPerPartition: 512 << 10 };
/** The broker cuts off the batch that passes a limit, and sends it again with the next fetch. Ours have up to 900 KB. */
const LARGE_FETCH = { maxBytes: 4 << 20, maxBytesPerPartition: 2 << 20 };

/** A member of a consumer group that commits only durable work, hands over cleanly, and starts again after any failure. */
export class BatchConsumer {
  readonly pace: FetchPace;
  private assignment: Assignment | undefined;
  private fetches: Fetches | undefined;
  private mirror: OffsetMirror | undefined;
  /** The heartbeats and the mirror's checks of the current assignment. */
  private timers: Timers | undefined;
  private joining: Promise<void> | undefined;
  private handingOver: Promise<void> | undefined;
  /** The partitions of the last join. They outlive a restart of the consumer, so that it can ask for them again. */
  private owned: Partitions = {};
  /** By their names on the cluster. */
  private readonly topics: string[];
  private readonly session: Session;
  private stopped = false;
  private readonly stopping = deferred();
  private readonly commits = new Batcher(() => this.commit(), COMMIT_MS);
  private readonly commitTurns = new Batcher(() => this.writeCommit());
  private readonly running: Promise<void>;

  constructor(
    private readonly kafka: Kafka,
    private readonly config: Config,
    private readonly subscription: Subscription,
    private readonly handler: BatchHandler,
    private readonly hooks: OwnershipHooks = {},
  ) {
    this.pace = new FetchPace(subscription.lingerMs);
    this.topics = subscription.topics.map((topic) => prefixed(config, topic));
    this.session = new Session(subscription, this.topics);
    this.running = this.supervise();
  }

  get inSession(): boolean {
    return this.session.isFresh;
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
      consumer.on('consumer.heartbeat', () => {
        this.session.noteHeard();
        failures = 0;
      });
      this.run(consumer).catch(crash.resolve);
      const error = await Promise.race([crash.promise, this.stopping.promise]);
      // A new cluster makes its first consumers fail once, while it sets up their coordinator.
      if (!this.stopped && failures % 10 === 1)
        log.warn({ group, error: describeError(error) }, 'a consumer lost Kafka; starting it again');
      await this.handOver();
      // The member leaves its group only once its fetches have ended.
      const disconnected = consumer.disconnect();
      this.fetches?.interrupt();
      await within(SESSION_MS, disconnected).catch(() => undefined);
      await Promise.race([sleep(Math.min(1000, 100 * (failures + 1))), this.stopping.promise]);
    }
    dropCheck();
  }

  private createConsumer(): Consumer {
    const { group, highVolume } = this.subscription;
    return this.kafka.consumer({
      groupId: prefixed(this.config, group),
      partitionAssigners: [
        withHooks(
          stickyAssigner(() => this.owned),
          {
            aroundJoin: (member, join) => this.rejoinOnce(member, join),
            aroundFetch: (member, broker, fetch) => this.pace.run(member, broker, () => this.fetch(fetch)),
            aroundReset: async (reset) => this.fetches?.recoverFromOutOfRange(reset),
          },
        ),
        // A group uses the first assigner that all its members know, and earlier releases know only this one.
        kafkajs.PartitionAssigners.roundRobin,
      ],
      sessionTimeout: SESSION_MS,
      // kafkajs's own heartbeats wait for a fetch to end. Ours run on a timer.
      heartbeatInterval: SESSION_MS / 4,
      ...(highVolume ? LARGE_FETCH : SMALL_FETCH),
      allowAutoTopicCreation: false,
      retry: { restartOnFailure: () => Promise.resolve(false) },
    });
  }

  private async run(consumer: Consumer): Promise<void> {
    await consumer.connect();
    await consumer.subscribe({ topics: this.topics, fromBeginning: true });
    await consumer.run({ autoCommit: false, eachBatch: (payload) => this.enqueue(payload) });
  }

  private async fetch(fetch: () => Promise<FetchedBatch[]>): Promise<FetchedBatch[]> {
    await this.joining;
    // kafkajs goes on fetching after a join that failed.
    if (!this.fetches) throw rejoinNeeded();
    return this.fetches.run(fetch);
  }

  /** Only queues, because a broker's next fetch waits for this to return. */
  private async enqueue(payload: EachBatchPayload): Promise<void> {
    const { assignment, fetches } = this;
    if (!assignment || !fetches || payload.isStale()) return;
    assignment.take(payload.batch as FetchedBatch);
    while (assignment.full) await fetches.unlessInterrupted(assignment.room());
  }

  /** Each broker's fetcher may ask for a join. They share one. */
  private rejoinOnce(group: Group, join: () => Promise<void>): Promise<void> {
    this.joining ??= this.rejoin(group, join).finally(() => {
      this.joining = undefined;
    });
    return this.joining;
  }

  private async rejoin(group: Group, join: () => Promise<void>): Promise<void> {
    await this.handOver();
    if (this.stopped) throw new Error('the consumer is stopping');
    this.fetches?.interrupt();
    this.fetches = undefined;
    await join();
    this.owned = Object.fromEntries(group.assigned().map(({ topic, partitions }) => [topic, partitions]));
    const partitions = await readPositions(group, this.config);
    this.mirror = this.hooks.storedOffsets && new OffsetMirror(this.hooks.storedOffsets, partitions);
    await this.mirror?.rewind(({ name, partition }) => readFirstOffset(group, name, partition));
    if (this.stopped) return;
    const commitSoon = () => this.commitSoon();
    this.session.noteHeard();
    this.assignment = new Assignment(group, partitions, this.subscription, this.handler, this.hooks, commitSoon);
    this.fetches = new Fetches(this.assignment, commitSoon);
    this.timers = new Timers();
    this.session.startHeartbeats(this.timers, group, this.fetches);
    if (this.mirror) this.timers.every('store offsets', MIRROR_CHECK_MS, () => this.commit());
    this.hooks.assigned?.(partitions);
    commitSoon();
  }

  private handOver(): Promise<void> {
    this.handingOver ??= this.finishAssignment().finally(() => {
      this.handingOver = undefined;
    });
    return this.handingOver;
  }

  private async finishAssignment(): Promise<void> {
    const { assignment } = this;
    if (!assignment) return;
    const finish = async () => {
      await Promise.all([assignment.end(), this.hooks.handOver?.()]);
      await assignment.released();
      await keepTrying('commit offsets', () => this.commit(), AbortSignal.timeout(1000));
    };
    await within(HAND_OVER_MS, finish()).catch((error: unknown) =>
      log.warn(
        { group: this.subscription.group, error: describeError(error) },
        'handed over without a last commit; some work will repeat',
      ),
    );
    this.assignment = undefined;
    void this.timers?.stop();
  }

  private commitSoon(): void {
    this.commits.add().catch(() => undefined);
  }

  /** Commits take turns, so that an earlier one cannot overwrite a later one. */
  private commit(): Promise<void> {
    return this.commitTurns.add();
  }

  private async writeCommit(): Promise<void> {
    const { assignment, mirror, fetches } = this;
    if (!assignment) return;
    const points = new Map(assignment.partitions.map((owned) => [owned, owned.offsets.commitPoint]));
    try {
      if (mirror && !(await mirror.save(points))) return fetches?.interrupt(rejoinNeeded());
      await commitPositions(assignment.group, points);
    } catch (error) {
      // The checks of a mirror try again by themselves.
      if (!mirror) setTimeout(() => this.commitSoon(), COMMIT_RETRY_MS).unref();
      throw error;
    }
  }
}
