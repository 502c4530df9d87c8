import {
  mostBytesOf,
  packOf,
  type Bytes,
  type CarriedEvent,
  type PackItem,
  type PackKind,
  type Topic,
} from '#contracts';
import { deferred } from '#runtime';
import type { BatchMessage } from '../records/batch-writing.js';

/** A pack is committed as a whole, so a small one keeps the repeats after a crash few. */
const PACK_BYTES = 128 << 10;
const ITEM_BYTES = 300;
/** Bounds a request that stays open for the endpoints of its events. */
const MOST_ITEMS = 20_000;
/** What is encoded and sent at one time. */
const ROUND_BYTES = 4 << 20;

type Item = PackItem<PackKind>;

interface OpenPack {
  kind: PackKind;
  items: Item[];
  events: Set<object | undefined>;
  bytes: number;
}

export interface Outgoing extends BatchMessage {
  partition: number;
  value: Bytes;
  /** Set on a pack of several items. */
  halves?: () => Outgoing[];
}

export interface PartitionWrite {
  topic: Topic;
  partition: number;
  messages: Outgoing[];
}

export const bytesOf = ({ messages }: PartitionWrite): number =>
  messages.reduce((bytes, { value }) => bytes + value.length + ITEM_BYTES, 0);

export const halvesOf = <Part>(parts: Part[]): Part[][] => [
  parts.slice(0, parts.length >> 1),
  parts.slice(parts.length >> 1),
];

const eventOf = (item: Item) => (item as { event?: Partial<CarriedEvent> }).event;

/** About how many bytes an item adds to a pack. What Kafka is sent is judged by its real size. */
export function sizeOf(item: Item, eventIsPacked = false): number {
  if ('status' in item) {
    const { url = '', error = '', response = '', request_body = '' } = item.attempt ?? {};
    return 2 * ITEM_BYTES + url.length + error.length + mostBytesOf(response) + mostBytesOf(request_body);
  }
  const endpoints = 'endpoint_ids' in item ? 25 * item.endpoint_ids.length : 0;
  return endpoints + (eventIsPacked ? ITEM_BYTES / 2 : ITEM_BYTES + (eventOf(item)?.body?.length ?? 0));
}

const sealPack = (partition: number, kind: PackKind, items: Item[]): Outgoing => ({
  partition,
  value: packOf(kind, items),
  halves: items.length > 1 ? () => halvesOf(items).map((half) => sealPack(partition, kind, half)) : undefined,
});

/** What will go to the brokers together. */
export class ProduceRequest {
  bytes = 0;
  /** Counts the plain records. Items of packs are not among them. */
  messages = 0;
  /** Resolves once each record is either written or waiting for a blocked topic. */
  readonly tried = deferred();
  readonly acknowledged = deferred();
  /** By the names of some topics, when this request's records for those are written. */
  readonly durableOn = new Map<string, Promise<void>>();
  private readonly topics = new Map<Topic, (PartitionWrite & { packs: OpenPack[] })[]>();
  private readonly events = new Set<object | undefined>();
  private items = 0;

  addMessage(topic: Topic, partition: number, message: Outgoing, bytes: number): void {
    this.writeFor(topic, partition).messages.push(message);
    this.messages++;
    this.bytes += bytes;
  }

  /** Whether the request carries this item's event already, and can take more of its items. */
  hasRoomForSame(item: Item): boolean {
    return this.items < MOST_ITEMS && !('status' in item) && this.events.has(eventOf(item));
  }

  addItem(topic: Topic, partition: number, kind: PackKind, item: Item): void {
    const { packs } = this.writeFor(topic, partition);
    // Steps carry no body, so nothing is gained by keeping an event's together.
    const event = kind === 'steps' ? undefined : eventOf(item);
    let pack = packs.at(-1);
    const eventIsPacked = event !== undefined && pack?.kind === kind && pack.events.has(event);
    if (pack?.kind !== kind || (pack.bytes > PACK_BYTES && !eventIsPacked)) {
      pack = { kind, items: [], events: new Set(), bytes: 0 };
      packs.push(pack);
    }
    if (event && !eventIsPacked) for (const events of [pack.events, this.events]) events.add(event);
    const bytes = sizeOf(item, eventIsPacked);
    pack.items.push(item);
    pack.bytes += bytes;
    this.bytes += bytes;
    this.items++;
  }

  /** Gives the writes in rounds, each encoded only when it is asked for: a large event to many partitions is large. */
  *seal(): Iterable<PartitionWrite[]> {
    let round: PartitionWrite[] = [];
    let bytes = 0;
    for (const { topic, partition, messages, packs } of [...this.topics.values()].flat()) {
      const sealed = packs.map(({ kind, items }) => sealPack(partition, kind, items));
      const write = { topic, partition, messages: messages.concat(sealed) };
      round.push(write);
      bytes += bytesOf(write);
      if (bytes < ROUND_BYTES) continue;
      yield round;
      round = [];
      bytes = 0;
    }
    if (round.length > 0) yield round;
  }

  private writeFor(topic: Topic, partition: number) {
    let writes = this.topics.get(topic);
    if (!writes) {
      writes = [];
      this.topics.set(topic, writes);
    }
    writes[partition] ??= { topic, partition, messages: [], packs: [] };
    return writes[partition];
  }
}
