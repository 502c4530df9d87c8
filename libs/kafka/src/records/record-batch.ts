import type { IHeaders } from 'kafkajs';
import { LIMITS } from '#contracts';
import { describeError } from '#runtime';
import type { KafkaRecord } from '../consumer/batch.js';
import { CODECS, TooLargeError } from './codecs.js';

/** Where the fields of a record batch's head lie. */
export const HEAD = {
  length: 8,
  leaderEpoch: 12,
  magic: 16,
  crc: 17,
  attributes: 21,
  lastOffsetDelta: 23,
  firstTimestamp: 27,
  maxTimestamp: 35,
  producerId: 43,
  producerEpoch: 51,
  firstSequence: 53,
  count: 57,
  end: 61,
} as const;
export const BATCH_MAGIC = 2;
export const ATTRIBUTES = { codec: 0x07, logAppendTime: 0x08, transactional: 0x10, control: 0x20 };

/** A record in the shape that kafkajs passes on. */
export interface DecodedRecord extends Pick<KafkaRecord, 'key' | 'value' | 'headers' | 'timestamp' | 'unreadable'> {
  offset: string;
  isControlRecord: boolean;
  batchContext: ReturnType<typeof contextOf>;
}

const int64At = (bytes: Buffer, at: number) => Number(bytes.readBigInt64BE(at));

const contextOf = (batch: Buffer, inflatedBytes: number) => ({
  partitionLeaderEpoch: batch.readInt32BE(HEAD.leaderEpoch),
  producerId: String(batch.readBigInt64BE(HEAD.producerId)),
  inTransaction: (batch.readInt16BE(HEAD.attributes) & ATTRIBUTES.transactional) !== 0,
  inflatedBytes,
});

class Cursor {
  at = 0;

  constructor(private readonly bytes: Buffer) {}

  /** Zigzag-coded, seven bits to a byte. */
  number(): number {
    let value = 0;
    for (let scale = 1, byte = 0x80; byte >= 0x80; scale *= 128) {
      byte = this.bytes.readUInt8(this.at++);
      value += (byte & 0x7f) * scale;
    }
    return value % 2 === 0 ? value / 2 : -(value + 1) / 2;
  }

  field(): Buffer | null {
    const length = this.number();
    if (length < 0) return null;
    this.at += length;
    return this.bytes.subarray(this.at - length, this.at);
  }
}

class TooManyError extends Error {}

/** Reads a whole record batch. Throws {@link TooLargeError} if it inflates to more than `limit`. */
export function readRecordBatch(batch: Buffer, limit: number): DecodedRecord[] {
  const attributes = batch.readInt16BE(HEAD.attributes);
  const count = batch.readInt32BE(HEAD.count);
  if (count <= 0) return [];
  const codec = attributes & ATTRIBUTES.codec;
  if (codec >= CODECS.length) throw new Error(`its codec, ${codec}, is unknown`);
  const bytes = CODECS[codec]?.(batch.subarray(HEAD.end), limit) ?? batch.subarray(HEAD.end);
  const batchContext = contextOf(batch, codec ? bytes.length : 0);
  const [firstOffset, firstTimestamp] = [int64At(batch, 0), int64At(batch, HEAD.firstTimestamp)];
  const appendedAt = attributes & ATTRIBUTES.logAppendTime ? int64At(batch, HEAD.maxTimestamp) : undefined;
  const isControlRecord = (attributes & ATTRIBUTES.control) !== 0;
  const cursor = new Cursor(bytes);
  const records: DecodedRecord[] = [];
  for (let entries = count; records.length < count;) {
    cursor.number(); // The record's length.
    cursor.at++; // Its attributes, which are unused.
    const createdAt = firstTimestamp + cursor.number();
    const offset = String(firstOffset + cursor.number());
    const [key, value, headerCount] = [cursor.field(), cursor.field(), cursor.number()];
    entries += Math.max(0, headerCount);
    if (entries > LIMITS.batchEntries) throw new TooManyError();
    const headers: IHeaders = {};
    for (let header = 0; header < headerCount; header++) {
      const [name, text] = [String(cursor.field()), cursor.field()];
      if (name !== '__proto__') headers[name] = text ?? undefined;
    }
    records.push({ offset, timestamp: appendedAt ?? createdAt, key, value, headers, isControlRecord, batchContext });
  }
  return records;
}

function faultOf(error: unknown): [code: string, fault: string] {
  if (error instanceof TooLargeError) return ['too_large', `inflates to more than ${LIMITS.inflatedBytes} bytes`];
  if (error instanceof TooManyError) return ['too_large', `has more than ${LIMITS.batchEntries} records and headers`];
  return ['invalid_record', `cannot be decoded: ${describeError(error)}`];
}

/** One record that stands for a batch which cannot be read, at its last offset. Its value is the batch as it was stored. */
export function standInFor(batch: Buffer, error: unknown): DecodedRecord {
  const first = int64At(batch, 0);
  const last = first + batch.readInt32BE(HEAD.lastOffsetDelta);
  const [code, fault] = faultOf(error);
  return {
    offset: String(last),
    timestamp: int64At(batch, HEAD.maxTimestamp),
    key: null,
    value: batch,
    headers: {},
    isControlRecord: false,
    batchContext: contextOf(batch, 0),
    unreadable: { code, reason: `The record batch at offsets ${first} to ${last} ${fault}` },
  };
}
