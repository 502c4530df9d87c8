import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import { kindOf, SOURCE_HEADER, type Source } from '#contracts';
import { Settings } from '#database';
import { headerOf, Producer, type Batch, type KafkaRecord } from '#kafka';
import { canLoad, changesIn, dataOf, entityIdIn, type Change, type ShopMessage } from '#shops';
import { isFault, Rejections, type Fault } from '../events/rejections.service.js';
import { messageOf } from '../inbox/record-message.js';
import { SourceIntake } from '../sources/source-intake.service.js';
import { Loader } from './loader.service.js';

interface Queued {
  record: KafkaRecord;
  message: ShopMessage;
  /** The first of its changes' faults. */
  fault?: Fault;
}

/** Fills one source's queued messages: different entities side by side, and each entity's changes in their order. */
@Injectable()
export class Filler {
  constructor(
    private readonly settings: Settings,
    private readonly loader: Loader,
    private readonly intake: SourceIntake,
    private readonly rejections: Rejections,
    private readonly producer: Producer,
  ) {}

  async fill(batch: Batch, sourceId: string): Promise<void> {
    const records = batch.records.filter((record) => headerOf(record, SOURCE_HEADER) === sourceId);
    const source = this.settings.sources.get(sourceId);
    if (!source || records.length === 0) return;

    const messages = records.map((record): Queued => ({ record, message: messageOf(record) }));
    const byEntity = new Map<string, [Queued, Change][]>();
    for (const queued of messages)
      await noting(queued, () => {
        for (const change of changesIn(source, queued.message)) {
          const entity = `${kindOf(change.type)}/${entityIdIn(change.content)}`;
          if (!byEntity.get(entity)?.push([queued, change])) byEntity.set(entity, [[queued, change]]);
        }
      });

    // A load keeps its place while it waits to try again, so a shop that is down is asked by only a few.
    const limit = pLimit(source.options.max_concurrency);
    const outcomes = await Promise.allSettled(
      [...byEntity.values()].map((changes) =>
        limit(async () => {
          for (const [queued, change] of changes)
            await noting(queued, () => this.pass(source, queued, change, batch.signal));
        }),
      ),
    );
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
    for (const { fault, message, record } of messages) if (fault) this.rejections.add(fault, message, source, record);
    batch.holdUntil(this.producer.flushed());
  }

  private async pass(known: Source, { message, record }: Queued, change: Change, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    // Credentials or the map may be mended while a load waits.
    const current = () => this.settings.sources.get(known.id) ?? known;
    const { content } = change;
    if (canLoad(current()) && (content.form === 'thin' || content.form === 'whole')) {
      const entity = await this.loader.entityOf(current, content, record.timestamp, signal);
      // Two updates within one second read alike; what was loaded tells whether the second brought news.
      const isBlurred = change.coarseKey && change.type.endsWith('.updated');
      const key = isBlurred ? `${change.key}/${hash('sha256', dataOf(current(), content.kind, entity))}` : change.key;
      change = { ...change, key, content: { form: 'whole', kind: content.kind, entity } };
    }
    this.intake.publish(current(), [change], message);
    await this.producer.room();
  }
}

async function noting(queued: Queued, work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!isFault(error)) throw error;
    queued.fault ??= error;
  }
}
