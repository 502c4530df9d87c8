import { crc32c } from '@node-rs/crc32';
import type { Bytes } from '#contracts';
import { ATTRIBUTES, BATCH_MAGIC, HEAD } from './record-batch.js';

type Field = Bytes | string | null | undefined;

export interface BatchMessage {
  key?: Field;
  value: Field;
  headers?: Record<string, Field | Field[]>;
  /** In milliseconds. By default the time of the request. */
  timestamp?: number | string;
}

export interface BatchProducer {
  producerId: bigint;
  producerEpoch: number;
  firstSequence: number;
  transactional: boolean;
}

const zigzag = (number: number): number => (number < 0 ? -2 * number - 1 : 2 * number);

function sizeOfNumber(number: number): number {
  let size = 1;
  for (let rest = zigzag(number); rest > 0x7f; rest = Math.floor(rest / 128)) size++;
  return size;
}

/** Gives the position after it. */
function writeNumber(target: Buffer, at: number, number: number): number {
  let rest = zigzag(number);
  for (; rest > 0x7f; rest = Math.floor(rest / 128)) target[at++] = (rest % 128) | 0x80;
  target[at] = rest;
  return at + 1;
}

const lengthOf = (field: Field): number =>
  typeof field === 'string' ? Buffer.byteLength(field) : (field?.length ?? -1);

function sizeOfField(field: Field): number {
  const length = lengthOf(field);
  return sizeOfNumber(length) + Math.max(0, length);
}

function writeField(target: Buffer, start: number, field: Field): number {
  const at = writeNumber(target, start, lengthOf(field));
  return at + (typeof field === 'string' ? target.write(field, at) : (field?.copy(target, at) ?? 0));
}

/** Names and values in turn. */
function headerFieldsOf({ headers }: BatchMessage): Field[] {
  const fields: Field[] = [];
  for (const name in headers) {
    const given = headers[name];
    if (Array.isArray(given)) for (const value of given) fields.push(name, value);
    else fields.push(name, given);
  }
  return fields;
}

/** The records of one batch, without its head. */
export class Records implements Bytes {
  readonly length: number = 0;
  readonly firstTimestamp: number = Infinity;
  readonly maxTimestamp: number = 0;
  private readonly records: { message: BatchMessage; timestamp: number; headers: Field[]; size: number }[];

  constructor(messages: readonly BatchMessage[], now: number) {
    this.records = messages.map((message) => {
      const timestamp = Number(message.timestamp ?? now);
      return { message, timestamp, headers: headerFieldsOf(message), size: 0 };
    });
    for (const { timestamp } of this.records) {
      this.firstTimestamp = Math.min(this.firstTimestamp, timestamp);
      this.maxTimestamp = Math.max(this.maxTimestamp, timestamp);
    }
    for (const [offset, record] of this.records.entries()) {
      const { message, timestamp, headers } = record;
      let size = 1 + sizeOfNumber(timestamp - this.firstTimestamp) + sizeOfNumber(offset);
      size += sizeOfField(message.key) + sizeOfField(message.value) + sizeOfNumber(headers.length / 2);
      for (const field of headers) size += sizeOfField(field);
      record.size = size;
      this.length += sizeOfNumber(size) + size;
    }
  }

  get count(): number {
    return this.records.length;
  }

  copy(target: Buffer, start: number): number {
    let at = start;
    for (const [offset, { message, timestamp, headers, size }] of this.records.entries()) {
      at = writeNumber(target, at, size);
      target[at++] = 0; // A record's attributes are unused.
      at = writeNumber(target, at, timestamp - this.firstTimestamp);
      at = writeNumber(target, at, offset);
      at = writeField(target, at, message.key);
      at = writeField(target, at, message.value);
      at = writeNumber(target, at, headers.length / 2);
      for (const field of headers) at = writeField(target, at, field);
    }
    return at - start;
  }
}

/** A record batch that writes itself straight into its request. `body` is `records` as `codec` has compressed them. */
export function recordBatchOf(records: Records, body: Bytes, codec: number, producer: BatchProducer): Bytes {
  const length = HEAD.end + body.length;
  const copy = (target: Buffer, at: number) => {
    const batch = target.subarray(at, at + length).fill(0, 0, HEAD.end);
    batch.writeInt32BE(length - HEAD.leaderEpoch, HEAD.length);
    batch.writeInt8(BATCH_MAGIC, HEAD.magic);
    batch.writeInt16BE(codec | (producer.transactional ? ATTRIBUTES.transactional : 0), HEAD.attributes);
    batch.writeInt32BE(records.count - 1, HEAD.lastOffsetDelta);
    batch.writeBigInt64BE(BigInt(records.firstTimestamp), HEAD.firstTimestamp);
    batch.writeBigInt64BE(BigInt(records.maxTimestamp), HEAD.maxTimestamp);
    batch.writeBigInt64BE(producer.producerId, HEAD.producerId);
    batch.writeInt16BE(producer.producerEpoch, HEAD.producerEpoch);
    batch.writeInt32BE(producer.firstSequence, HEAD.firstSequence);
    batch.writeInt32BE(records.count, HEAD.count);
    body.copy(batch, HEAD.end);
    batch.writeUInt32BE(crc32c(batch.subarray(HEAD.attributes)), HEAD.crc);
    return length;
  };
  return { length, copy };
}
