import { dropWaitingFetches, kafkajs, type FetchedBatch } from '../patches/index.js';
import { inflatedMemory } from '../records/inflated-memory.js';
import type { Assignment, OwnedPartition } from './assignment.js';
import { confirmPositions } from './positions.js';

/** A topic that was made anew shows no sign of it in a fetch, so the logs are also asked about this often. */
const CONFIRM_MS = 5000;
/**
 * A deleted topic fails the fetch that waits on it, and a new one is at first too short for the next. A consumer that
 * had no fetch at the broker for this long may have missed both, so it asks before it takes further records.
 */
const UNWATCHED_MS = 250;

/** The error on which kafkajs stops its fetchers and joins the group again. */
export const rejoinNeeded = (): Error =>
  Object.assign(new kafkajs.KafkaJSError('the consumer has to join its group again'), {
    type: 'REBALANCE_IN_PROGRESS',
  });

const epochOf = ({ rawMessages }: FetchedBatch) => rawMessages.at(-1)?.batchContext?.partitionLeaderEpoch ?? -1;

/** The fetches of one assignment. They end the moment that it does, and let no record pass from a log that was shortened. */
export class Fetches {
  private interruption: { error: Error | undefined } | undefined;
  private readonly waiting = new Set<() => void>();
  private confirmedAt = performance.now();
  /** The earliest time at which the broker can have answered a partition's last fetch. */
  private readonly watchedUntil = new Map<OwnedPartition, number>();

  constructor(
    private readonly assignment: Assignment,
    private readonly onConfirmed: () => void,
  ) {}

  /** Ends the fetches under way and all later ones: with `error`, or else with no records. */
  interrupt(error?: Error): void {
    const first = !this.interruption;
    this.interruption = { error };
    for (const wake of this.waiting) wake();
    if (first) dropWaitingFetches(this.assignment.group);
  }

  async unlessInterrupted<Result>(work: Promise<Result>): Promise<Result | undefined> {
    let wake!: () => void;
    // Not a race with one lasting promise, which would keep every result alive.
    const result = await new Promise<Result | undefined>((resolve, reject) => {
      wake = () => resolve(undefined);
      this.waiting.add(wake);
      work.then(resolve, reject);
      if (this.interruption) wake();
    }).finally(() => this.waiting.delete(wake));
    if (this.interruption?.error) throw this.interruption.error;
    return this.interruption ? undefined : result;
  }

  async run(fetch: () => Promise<FetchedBatch[]>): Promise<FetchedBatch[]> {
    if (this.interruption) throw this.interruption.error ?? rejoinNeeded();
    const batches = (await this.unlessInterrupted(this.fetchConfirmed(fetch))) ?? [];
    // kafkajs passes no batch on that holds only transaction markers, but the commit point has to move past them.
    for (const batch of batches) if (batch.isEmpty()) this.assignment.take(batch);
    for (const batch of batches) this.countInflated(batch);
    return batches;
  }

  /** kafkajs's `reset` is right for records that have expired, and would forget the position in a shortened log. */
  async recoverFromOutOfRange(reset: () => Promise<void>): Promise<void> {
    await this.confirm();
    await reset();
  }

  private countInflated({ topic, partition, rawMessages, messages }: FetchedBatch): void {
    const { assignment } = this;
    const offsets = assignment.find(topic, partition)?.offsets;
    if (!offsets || messages.length === 0) return;
    let bytes = 0;
    for (const context of new Set(rawMessages.map(({ batchContext }) => batchContext)))
      bytes += context?.inflatedBytes ?? 0;
    const last = Number(messages.at(-1)!.offset);
    inflatedMemory.add(
      bytes,
      () => assignment.ended || offsets.handled > last || assignment.group.isPaused(topic, partition),
    );
  }

  private async fetchConfirmed(fetch: () => Promise<FetchedBatch[]>): Promise<FetchedBatch[]> {
    if (performance.now() - this.confirmedAt > CONFIRM_MS) await this.confirm();
    const sentAt = performance.now();
    const { maxWaitTime } = this.assignment.group;
    const batches = await fetch();
    // The answer may have lain unread for any time. Only an empty one is known to have waited at the broker.
    const waitedMs = batches.every(({ rawMessages }) => rawMessages.length === 0) ? maxWaitTime : 0;
    const answeredAt = Math.min(performance.now(), sentAt + waitedMs);

    const read = batches.flatMap((batch) => {
      const owned = this.assignment.find(batch.topic, batch.partition);
      return owned ? [{ batch, owned, topicId: owned.version.topicId }] : [];
    });
    const fromNewLeader = ({ batch, owned }: (typeof read)[number]) => epochOf(batch) > owned.version.epoch;
    const wasUnwatched = read.some(({ owned }) => sentAt - (this.watchedUntil.get(owned) ?? -Infinity) > UNWATCHED_MS);
    if (wasUnwatched || read.some(fromNewLeader)) await this.confirm();
    for (const { owned } of read) this.watchedUntil.set(owned, answeredAt);
    // A partition that brought nothing would cost kafkajs as much as one with records.
    // What the broker's metadata does not know of yet is fetched again, and so is what may be of a deleted topic.
    return read
      .filter(({ batch }) => batch.rawMessages.length > 0)
      .filter((one) => !fromNewLeader(one) && one.topicId === one.owned.version.topicId)
      .map(({ batch }) => batch);
  }

  private async confirm(): Promise<void> {
    this.confirmedAt = performance.now();
    const { group, partitions } = this.assignment;
    if (!(await confirmPositions(group, partitions))) throw rejoinNeeded();
    this.onConfirmed();
  }
}
