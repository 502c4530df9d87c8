// Two requests of Kafka's protocol that kafkajs lacks: Metadata 10, for topic ids and leader epochs, and
// OffsetForLeaderEpoch 3. Both need only the right to describe a topic.
import type { Cluster } from 'kafkajs';
import { internal, type BrokerInternals } from '../patches/index.js';

const METADATA = { apiKey: 3, apiVersion: 10, apiName: 'Metadata' };
const EPOCH_ENDS = { apiKey: 23, apiVersion: 3, apiName: 'OffsetForLeaderEpoch' };
const TOPIC_ID_BYTES = 16;
/** The version of every log on a broker that knows neither request. No record's epoch is above it. */
const UNVERSIONED: LogVersion = { topicId: '0'.repeat(2 * TOPIC_ID_BYTES), epoch: 2 ** 31 - 1 };

/** A topic that is made anew has a new id. A partition's epoch rises with each new leader, and each restart of one. */
export interface LogVersion {
  topicId: string;
  epoch: number;
}

export interface LogState {
  version: LogVersion;
  /** The offset after the last record that the log has from the epoch asked about, or -1 if it knows no such epoch. */
  end: number;
}

interface Partition {
  name: string;
  partition: number;
  version: LogVersion | undefined;
}

type Encoder = Record<'writeInt8' | 'writeInt32' | 'writeUVarInt', (value: number) => Encoder> &
  Record<'writeString' | 'writeUVarIntString', (value: string) => Encoder> &
  Record<'writeArray' | 'writeUVarIntArray', (items: Encoder[]) => Encoder> & { writeBuffer(bytes: Buffer): Encoder };

type Decoder = Record<'readInt8' | 'readInt16' | 'readInt32' | 'readInt64', () => number> &
  Record<'readString' | 'readUVarIntString' | 'readTaggedFields', () => string> &
  Record<'readArray' | 'readUVarIntArray', <Item>(read: () => Item) => Item[]> & { readBytes(length: number): Buffer };

const Encoder = internal<new () => Encoder>('protocol/encoder');
const Decoder = internal<new (bytes: Buffer) => Decoder>('protocol/decoder');
const { createErrorFromCode } = internal<{ createErrorFromCode: (code: number) => Error }>('protocol/error');

const keyOf = (name: string, partition: number) => `${name}/${partition}`;

function groupBy<Item, Key>(items: readonly Item[], key: (item: Item) => Key): [Key, Item[]][] {
  return [...new Set(items.map(key))].map((one) => [one, items.filter((item) => key(item) === one)]);
}

export const byTopic = <Item extends { name: string }>(items: readonly Item[]) => groupBy(items, ({ name }) => name);

async function ask(broker: BrokerInternals, api: typeof METADATA, body: Encoder): Promise<Decoder> {
  const request = { ...api, encode: () => body };
  const response = { decode: (bytes: Buffer) => ({ bytes }), parse: (answer: unknown) => answer };
  const { bytes } = (await broker.connectionPool.send({ request, response })) as { bytes: Buffer };
  return new Decoder(bytes);
}

function throwIfError(code: number): void {
  if (code !== 0) throw createErrorFromCode(code);
}

async function readLeaders(broker: BrokerInternals, names: string[]) {
  const topics = names.map((name) =>
    new Encoder().writeBuffer(Buffer.alloc(TOPIC_ID_BYTES)).writeUVarIntString(name).writeUVarInt(0),
  );
  // The first zero ends the header's tagged fields. The last four turn three options off, and end the body's.
  const body = new Encoder().writeUVarInt(0).writeUVarIntArray(topics).writeInt32(0);
  const answer = await ask(broker, METADATA, body);
  const skipBroker = () => [
    answer.readInt32(),
    answer.readUVarIntString(),
    answer.readInt32(),
    answer.readUVarIntString(),
  ];
  answer.readTaggedFields();
  answer.readInt32(); // The throttle time.
  answer.readUVarIntArray(() => [skipBroker(), answer.readTaggedFields()]);
  answer.readUVarIntString(); // The cluster's id.
  answer.readInt32(); // The controller.
  const leaders = new Map<string, { nodeId: number; current: LogVersion }>();
  answer.readUVarIntArray(() => {
    throwIfError(answer.readInt16());
    const name = answer.readUVarIntString();
    const topicId = answer.readBytes(TOPIC_ID_BYTES).toString('hex');
    answer.readInt8(); // Whether it is internal.
    answer.readUVarIntArray(() => {
      throwIfError(answer.readInt16());
      const [partition, nodeId, epoch] = [answer.readInt32(), answer.readInt32(), answer.readInt32()];
      leaders.set(keyOf(name, partition), { nodeId, current: epoch < 0 ? UNVERSIONED : { topicId, epoch } });
      // All replicas, those in sync, and those offline.
      for (let list = 0; list < 3; list++) answer.readUVarIntArray(() => answer.readInt32());
      answer.readTaggedFields();
    });
    answer.readInt32(); // The allowed operations.
    answer.readTaggedFields();
  });
  return leaders;
}

async function readEpochEnds(leader: BrokerInternals, partitions: (Partition & { current: LogVersion })[]) {
  const encode = ({ partition, current, version = current }: (typeof partitions)[number]) =>
    new Encoder().writeInt32(partition).writeInt32(current.epoch).writeInt32(Math.min(version.epoch, current.epoch));
  const topics = byTopic(partitions).map(([name, own]) => new Encoder().writeString(name).writeArray(own.map(encode)));
  const answer = await ask(leader, EPOCH_ENDS, new Encoder().writeInt32(-1).writeArray(topics));
  answer.readInt32(); // The throttle time.
  const ends = answer.readArray(() => {
    const name = answer.readString();
    return answer.readArray(() => {
      throwIfError(answer.readInt16());
      const partition = answer.readInt32();
      answer.readInt32(); // The epoch that ends there.
      return [keyOf(name, partition), Number(answer.readInt64().toString())] as const;
    });
  });
  return ends.flat();
}

/** Without epochs, a log is seen to be shortened only while it is shorter than the position in it. */
async function readUnversioned(cluster: Cluster, partitions: readonly Partition[]): Promise<LogState[]> {
  const asked = byTopic(partitions).map(([topic, own]) => ({ topic, partitions: own, fromBeginning: false }));
  const answers = await cluster.fetchTopicsOffset(asked);
  return partitions.map(({ name, partition }) => {
    const ends = answers.find(({ topic }) => topic === name)!.partitions;
    return { version: UNVERSIONED, end: Number(ends.find((end) => end.partition === partition)!.offset) };
  });
}

/** For each partition: its log's version now, and where the version that was read, or else this one, ends in it. */
export async function readLogs(cluster: Cluster, partitions: readonly Partition[]): Promise<LogState[]> {
  if (partitions.length === 0) return [];
  const brokerOf = async (nodeId: number | string) =>
    (await cluster.findBroker({ nodeId: String(nodeId) })) as unknown as BrokerInternals;
  const { name, partition } = partitions[0]!;
  const any = await brokerOf(Object.keys(cluster.findLeaderForPartitions(name, [partition]))[0]!);
  if ([METADATA, EPOCH_ENDS].some(({ apiKey, apiVersion }) => (any.versions[apiKey]?.maxVersion ?? -1) < apiVersion))
    return readUnversioned(cluster, partitions);
  const leaders = await readLeaders(any, [...new Set(partitions.map(({ name }) => name))]);
  const led = partitions.map((one) => ({ ...one, ...leaders.get(keyOf(one.name, one.partition))! }));
  if (led.some(({ current }) => current === UNVERSIONED)) return readUnversioned(cluster, partitions);
  const asked = groupBy(led, ({ nodeId }) => nodeId).map(async ([nodeId, own]) =>
    readEpochEnds(await brokerOf(nodeId), own),
  );
  const ends = new Map((await Promise.all(asked)).flat());
  return led.map(({ name, partition, current }) => ({ version: current, end: ends.get(keyOf(name, partition))! }));
}
