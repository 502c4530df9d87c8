import type { IHeaders } from 'kafkajs';
import type { Topic } from '#contracts';
import type { Reading } from '../groups.js';

export interface KafkaRecord {
  topic: Topic;
  partition: number;
  offset: number;
  timestamp: number;
  /** Key, value and headers are views of a whole fetch: copy what is kept for long. */
  key: Buffer | null;
  value: Buffer | null;
  headers: IHeaders;
  /** Set on the stand-in for a record batch that cannot be read. The transport sets it aside: no handler sees one. */
  unreadable?: { code: string; reason: string };
}

export const headerOf = (record: KafkaRecord, name: string): string | undefined => record.headers[name]?.toString();

/** Records from any of a consumer's partitions, each partition's in order. They are committed once the handler returns. */
export interface Batch {
  readonly records: readonly KafkaRecord[];
  /** Aborts when the consumer starts to give its partitions up. */
  readonly signal: AbortSignal;
  /** Keeps a record uncommitted until the returned function is called. A hand-over waits for that. */
  deferCommit(record: KafkaRecord): () => void;
  /** Keeps the whole batch uncommitted until `durable` resolves, while the handler goes on to the next. */
  commitAfter(durable: Promise<unknown>): void;
  /**
   * Keeps this batch and all later ones uncommitted until the consumer's `betweenBatches` unpins them, and may read them
   * again. No record stays in memory for that, and a hand-over does not wait for it.
   */
  pin(): void;
}

/** Called for one batch at a time. If it throws, it is called again with the same batch. */
export type BatchHandler = (batch: Batch) => void | Promise<void>;

export interface Subscription extends Reading {
  /** The process counts as ready even while this consumer has no contact with Kafka. */
  optional?: boolean;
  /** Once it has caught up, it lets records gather for this long: larger batches, for work that nobody waits on. */
  lingerMs?: number;
  /** The bodies of nearly all events pass here, so its fetches are larger. */
  highVolume?: boolean;
  /** Its records become events in bulk, so the handler gets them no faster than fanout and delivery take those. */
  bulk?: boolean;
  /** Waits until the handler may go on, and gives how many of the waiting records it gets. */
  admit?: (waiting: readonly KafkaRecord[]) => Promise<number>;
  /** The time before which a record is left in its partition, and all behind it. */
  notBefore?: (record: KafkaRecord) => number;
}

interface StoredOffset {
  topic: string;
  partition: number;
  offset: number;
}

/** A group's offsets in the database that its handler writes to. */
export interface OffsetStore {
  load(): Promise<StoredOffset[]>;
  /** Saves nothing and gives false if a stored offset is below its `previous`. */
  save(offsets: readonly (StoredOffset & { previous: number })[]): Promise<boolean>;
}

/** The records from the end of the run before it up to `end` were handled under one version of the settings. */
export interface ProvisionalRun {
  settingsVersion: number;
  end: number;
}

export interface AssignedPartition {
  topic: Topic;
  partition: number;
  /** Whether the log was found to have lost records that the group had read. */
  shortened: boolean;
  /** Work that is durable but pinned. The handler adds to it, and commits carry it to the partition's next owner. */
  provisional: ProvisionalRun[];
  /** One line from the partition's last owner. Commits carry what the handler puts here. */
  note: string;
}

export interface OwnershipHooks {
  /** With it, the group reads again whatever a restored database lacks. */
  storedOffsets?: OffsetStore;
  /** Whether a record is left in its partition for the moment, and all behind it. */
  leavesUnread?(record: KafkaRecord): boolean;
  /** The consumer has joined its group and owns these partitions. */
  assigned?(partitions: AssignedPartition[]): void;
  /** The consumer is about to rejoin or leave: finish the work on every record whose commit is deferred. */
  handOver?(): void | Promise<void>;
}
