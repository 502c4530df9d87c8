import { NewerFormatError, readPack, type Pack } from '#contracts';
import { describeError, log } from '#runtime';
import type { KafkaRecord } from './consumer/batch.js';
import { checked } from './pack-check.js';
import type { Producer } from './producer/producer.js';
import { publishRejection } from './public-topics.js';

/**
 * Reads a record of an internal topic. One that somebody else wrote there goes to `rejected` and blocks nothing.
 * One in a newer format throws, and so waits for the upgrade to reach this process.
 */
export async function unpack(record: KafkaRecord, producer: Producer): Promise<Pack | undefined> {
  const value = record.value ?? Buffer.alloc(0);
  try {
    return checked(readPack(value));
  } catch (error) {
    if (error instanceof NewerFormatError) throw error;
    log.error({ topic: record.topic, offset: record.offset, error: describeError(error) }, 'a record is not ours');
    await publishRejection(producer, {
      code: 'invalid_record',
      reason: `Only Cartwire writes to its internal topics, and this record is none of its own: ${describeError(error)}`,
      record,
      value,
    });
    return undefined;
  }
}
