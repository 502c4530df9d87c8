// kafkajs inflates all that a fetch brings, at any size, so one small batch could exhaust the memory. It also knows only
// gzip. This reader has bounds and all four codecs, and gives a stand-in for a batch that it cannot read.
import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS } from '#contracts';
import { TooLargeError } from '../records/codecs.js';
import { inflatedMemory, SMALL_BATCH_BYTES } from '../records/inflated-memory.js';
import { BATCH_MAGIC, HEAD, readRecordBatch, standInFor, type DecodedRecord } from '../records/record-batch.js';
import { replace } from './modules.js';

/**
 * Once an answer has taken this much memory, the rest of it is left to the next fetch.
 * No partition starves, because kafkajs shuffles them for each fetch.
 */
const ANSWER_BYTES = 8 << 20;
const RECORD_BYTES = 300;
const FULL_WAIT_MS = 100;

interface Decoder {
  buffer: Buffer;
  offset: number;
  readBytes(): Buffer | null;
}

/** The memory that each answer has taken so far. kafkajs calls us once for each of its partitions. */
const spentBytes = new WeakMap<Decoder, number>();

/** The whole batches among a partition's bytes. A fetch's limit may have cut the last one short. */
function* batchesIn(bytes: Buffer): Iterable<Buffer> {
  for (let at = 0; at + HEAD.end <= bytes.length;) {
    const end = at + HEAD.leaderEpoch + bytes.readUInt32BE(at + HEAD.length);
    if (end > bytes.length) return;
    yield bytes.subarray(at, end);
    at = end;
  }
}

async function decodePartition(answer: Decoder): Promise<DecodedRecord[]> {
  const batches: DecodedRecord[][] = [];
  let spent = spentBytes.get(answer) ?? 0;
  for (const batch of batchesIn(answer.readBytes() ?? Buffer.alloc(0))) {
    if (spent >= ANSWER_BYTES) break;
    const limit = inflatedMemory.isFull ? SMALL_BATCH_BYTES : LIMITS.inflatedBytes;
    try {
      const records = readRecordBatch(batch, limit);
      spent += (records[0]?.batchContext.inflatedBytes ?? 0) + records.length * RECORD_BYTES;
      batches.push(records);
    } catch (error) {
      spent += limit;
      if (error instanceof TooLargeError && limit < LIMITS.inflatedBytes) {
        await sleep(FULL_WAIT_MS);
        break;
      }
      batches.push([standInFor(batch, error)]);
    }
  }
  spentBytes.set(answer, spent);
  return batches.flat();
}

replace<(answer: Decoder) => Promise<unknown[]>>(
  'protocol/requests/fetch/v4/decodeMessages',
  (decodeAny) => (answer: Decoder) => {
    const isOlderFormat =
      answer.buffer.readInt32BE(answer.offset) > HEAD.magic &&
      answer.buffer[answer.offset + 4 + HEAD.magic] !== BATCH_MAGIC;
    return isOlderFormat ? decodeAny(answer) : decodePartition(answer);
  },
);
