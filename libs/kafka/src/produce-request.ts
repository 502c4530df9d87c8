import type { Message } from 'kafkajs';
import { writePack, type PackItem, type PackKind, type Topic } from '#contracts';
import { deferred } from '#runtime';

/** A pack is committed as a whole, so a small one keeps the repeats after a crash few. */
const PACK_BYTES = 128 << 10;
const ITEM_BYTES = 300;

interface OpenPack {
  kind: PackKind;
  items: PackItem<PackKind>[];
  bytes: number;
}

export interface PartitionWrite {
  topic: Topic;
  partition: number;
  messages: Message[];
}

/** About how many bytes an item adds to a pack, given the item before it. */
export function sizeOf(item: PackItem<PackKind>, previous?: PackItem<PackKind>): number {
  if ('status' in item)
    return 2 * ITEM_BYTES + 3 * ((item.attempt?.response?.length ?? 0) + (item.attempt?.request_body?.length ?? 0));
  const endpoints = 'endpoint_ids' in item ? 25 * item.endpoint_ids.length : 0;
  return previous?.event === item.event ? ITEM_BYTES / 2 : ITEM_BYTES + item.event.body.length + endpoints;
}

/** What will go to the brokers in one round. */
export class ProduceRequest {
  bytes = 0;
  /** Records of their own, not items of packs. */
  messages = 0;
  readonly acknowledged = deferred();
  private readonly topics = new Map<Topic, (PartitionWrite & { packs: OpenPack[] })[]>();

  addMessage(topic: Topic, partition: number, message: Message, bytes: number): void {
    this.writeFor(topic, partition).messages.push(message);
    this.messages++;
    this.bytes += bytes;
  }

  addItem(topic: Topic, partition: number, kind: PackKind, item: PackItem<PackKind>): void {
    const { packs } = this.writeFor(topic, partition);
    let pack = packs.at(-1);
    if (pack?.kind !== kind || pack.bytes > PACK_BYTES) packs.push((pack = { kind, items: [], bytes: 0 }));
    const bytes = sizeOf(item, pack.items.at(-1));
    pack.items.push(item);
    pack.bytes += bytes;
    this.bytes += bytes;
  }

  seal(): PartitionWrite[] {
    return [...this.topics.values()].flat().map(({ topic, partition, messages, packs }) => ({
      topic,
      partition,
      messages: messages.concat(packs.map(({ kind, items }) => ({ partition, value: writePack(kind, items) }))),
    }));
  }

  private writeFor(topic: Topic, partition: number) {
    let writes = this.topics.get(topic);
    if (!writes) this.topics.set(topic, (writes = []));
    return (writes[partition] ??= { topic, partition, messages: [], packs: [] });
  }
}
