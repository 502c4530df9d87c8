// kafkajs builds a produce request from nested encoders, several for each record, and takes a value only as one piece.
// This encoding gives the same bytes, takes a value in parts, and copies it only once.
import { joined, type Bytes } from '#contracts';
import { recordBatchOf, Records, type BatchMessage } from '../records/batch-writing.js';
import { newEncoder } from './encoder.js';
import { internal, replace } from './modules.js';

interface Produce {
  acks: number;
  timeout: number;
  transactionalId?: string | null;
  /** A number, or kafkajs's own kind of long integer. */
  producerId?: { toString(): string };
  producerEpoch?: number;
  compression?: number;
  topicData: { topic: string; partitions: PartitionData[] }[];
}

interface PartitionData {
  partition: number;
  messages: BatchMessage[];
  firstSequence?: number;
}

const { lookupCodec } = internal<{
  lookupCodec: (codec: number) => { compress(records: { buffer: Buffer }): Promise<Buffer> | Buffer };
}>('protocol/message/compression');

async function batchOf(produce: Produce, { messages, firstSequence = 0 }: PartitionData): Promise<Bytes> {
  const { compression = 0, producerId = -1, producerEpoch = 0, transactionalId } = produce;
  const records = new Records(messages, Date.now());
  const body = compression ? await lookupCodec(compression).compress({ buffer: joined(records) }) : records;
  return recordBatchOf(records, body, compression, {
    producerId: BigInt(producerId.toString()),
    producerEpoch,
    firstSequence,
    transactional: Boolean(transactionalId),
  });
}

async function encode(produce: Produce) {
  const { transactionalId = null, acks, timeout, topicData } = produce;
  const encoder = newEncoder().writeString(transactionalId).writeInt16(acks).writeInt32(timeout);
  encoder.writeInt32(topicData.length);
  for (const { topic, partitions } of topicData) {
    encoder.writeString(topic).writeInt32(partitions.length);
    for (const data of partitions) {
      const batch = await batchOf(produce, data);
      encoder.writeInt32(data.partition).writeInt32(batch.length).refer(batch);
    }
  }
  return encoder;
}

// The later versions of the request are built on this one.
replace<(produce: Produce) => object>('protocol/requests/produce/v3/request', (requestOf) => (produce: Produce) => ({
  ...requestOf(produce),
  encode: () => encode(produce),
}));
