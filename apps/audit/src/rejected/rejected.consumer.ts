import { Controller } from '@nestjs/common';
import { z } from 'zod';
import { storableText, type RejectedRecord } from '#contracts';
import { Database, StoredOffsets } from '#database';
import { Consume, KafkaTransport, readingOf, type Batch, type KafkaRecord } from '#kafka';
import { log } from '#runtime';
import { ReturnedRejections } from '../erasure/returned-rejections.service.js';
import { writeRejected } from './rejected.repository.js';

const GROUP = 'rejected';

/** These fields quote bad input. */
const text = z.string().transform(storableText);
const indexed = text.transform((given) => [...given].slice(0, 255).join(''));

const rejectedRecord: z.ZodType<RejectedRecord> = z.object({
  id: z.string().regex(/^\w{1,100}$/),
  rejected_at: z.iso.datetime().regex(/^[1-9]/),
  code: indexed,
  reason: text,
  origin: z.object({ topic: text, partition: z.int(), offset: z.int() }).nullable(),
  source_id: indexed.nullable(),
  store_id: indexed.nullable(),
  headers: z.record(text, text),
  value_base64: z.string().transform((given) => Buffer.from(given, 'base64').toString('base64')),
  truncated: z.boolean(),
});

function read({ value, partition, offset }: KafkaRecord): RejectedRecord[] {
  try {
    return [rejectedRecord.parse(JSON.parse(String(value)))];
  } catch {
    log.warn({ partition, offset }, 'passed over a record on the rejected topic that Cartwire did not write');
    return [];
  }
}

@Controller()
export class RejectedConsumer {
  constructor(
    private readonly database: Database,
    private readonly returned: ReturnedRejections,
    transport: KafkaTransport,
  ) {
    transport.watch(GROUP, { storedOffsets: new StoredOffsets(database, GROUP, { rereads: true }) });
  }

  @Consume(readingOf(GROUP))
  async handle(batch: Batch): Promise<void> {
    const records = batch.records.flatMap(read);
    const returned = await this.returned.among(records);
    await this.database.transaction(async (transaction) => {
      await writeRejected(transaction, records);
      await this.returned.empty(transaction, returned);
    });
  }
}
