import { setTimeout as sleep } from 'node:timers/promises';
import { Controller } from '@nestjs/common';
import { SpanKind } from '@opentelemetry/api';
import type { ErasureRecord, MatchedEvent, Step } from '#contracts';
import { Database, StoredOffsets } from '#database';
import { Consume, KafkaTransport, Producer, readingOf, unpack, type Batch } from '#kafka';
import { continueTrace, eventAttributes, keepTrying } from '#runtime';
import { Eraser } from '../erasure/eraser.service.js';
import { startRequestedErasures } from '../erasure/requested-erasures.repository.js';
import { Recovery } from '../recovery/recovery.service.js';
import { AwaitedDeliveries } from './awaited-deliveries.js';
import { LogWriter } from './log-writer.service.js';

const GROUP = 'audit';
/** How long a matched delivery may go without a step before the log shows it as pending. */
const PENDING_AFTER_MS = 2000;
/** An event with thousands of hanging endpoints must not take Postgres from the healthy ones. */
const REST_PER_ROW_MS = 0.2;

@Controller()
export class ProjectionConsumer {
  private readonly awaited = new AwaitedDeliveries();

  constructor(
    private readonly writer: LogWriter,
    private readonly producer: Producer,
    private readonly eraser: Eraser,
    recovery: Recovery,
    private readonly database: Database,
    transport: KafkaTransport,
  ) {
    transport.watch(GROUP, {
      storedOffsets: new StoredOffsets(database, GROUP, { rereads: true }),
      assigned: () => {
        this.awaited.clear();
        recovery.checkLatestEvents();
      },
    });
  }

  @Consume({ ...readingOf(GROUP), highVolume: true, lingerMs: 150 })
  async handle(batch: Batch): Promise<void> {
    const events: MatchedEvent[] = [];
    const steps: Step[] = [];
    const erasures: ErasureRecord[] = [];
    for (const record of batch.records) {
      const pack = await unpack(record, this.producer);
      if (pack?.kind === 'events') events.push(...pack.items);
      else if (pack?.kind === 'steps') steps.push(...pack.items);
      else if (pack?.kind === 'erasures') erasures.push(...pack.items);
    }
    const startTime = Date.now();
    const unanswered = this.awaited.expect(events);
    const firstSteps: Step[] = [];
    const laterSteps: Step[] = [];
    for (const step of steps) (this.awaited.take(step) ? firstSteps : laterSteps).push(step);
    await this.writer.write(events, firstSteps, laterSteps);
    await startRequestedErasures(this.database, events);
    if (erasures.length > 0) await this.eraser.erase(erasures);

    if (events.length > 0) batch.commitAfter(this.writePending(unanswered, batch.signal));
    for (const items of [events, steps])
      for (const { event } of items)
        continueTrace('audit', event.traceparent, { kind: SpanKind.CONSUMER, startTime })
          ?.setAttributes(eventAttributes(event, 'process', this.producer.nameOf('attempts')))
          .end();
  }

  private async writePending(unanswered: Iterable<Step[]>, handingOver: AbortSignal): Promise<void> {
    const rest = (ms: number) => sleep(ms, undefined, { signal: handingOver }).catch(() => undefined);
    await rest(PENDING_AFTER_MS);
    for (const steps of unanswered) {
      await keepTrying('log pending deliveries', () => this.writer.write([], steps, []), handingOver);
      await rest(steps.length * REST_PER_ROW_MS);
    }
  }
}
