import { Injectable } from '@nestjs/common';
import { DEFAULT_STORE_ID, SOURCE_HEADER, storesOfSource, UNLIMITED, type Source } from '#contracts';
import { Settings } from '#database';
import { headerOf, Producer, type Batch, type KafkaRecord } from '#kafka';
import { canLoad, isThinMessage, LOAD_HEADER, eventsWithoutSource } from '#shops';
import { parseEvents, readJson } from '../events/event.parser.js';
import { Intake, type Arrival } from '../events/intake.service.js';
import { Refusal } from '../events/refusal.js';
import { isFault, Rejections } from '../events/rejections.service.js';
import { inPlainFormat } from '../formats/inbox-formats.js';
import { withLookAlike } from '../formats/look-alikes.js';
import { loadRequestIn } from '../loads/rejected-load.js';
import { Activity } from '../sources/activity.service.js';
import { SourceIntake } from '../sources/source-intake.service.js';
import { defaultKeyOf, messageOf, sourceIdOf } from './record-message.js';
import { Resubmissions } from './resubmissions.service.js';

const firstOf = (value: unknown) => ((Array.isArray(value) ? value[0] : value) ?? {}) as Record<string, unknown>;

/** Whether a source's record is in our own format. Mage-OS's CloudEvents look alike, but carry a bare entity. */
function isOwnFormat(value: unknown, source: Source): boolean {
  const { type, data, specversion } = firstOf(value);
  if (type === undefined || data === undefined) return false;
  return source.platform !== 'magento' || specversion === undefined || 'object' in Object(data);
}

/** Reads the records of an inbox: events in our own format, and shops' messages. */
@Injectable()
export class Inbox {
  constructor(
    private readonly settings: Settings,
    private readonly intake: Intake,
    private readonly sources: SourceIntake,
    private readonly rejections: Rejections,
    private readonly resubmissions: Resubmissions,
    private readonly activity: Activity,
    private readonly producer: Producer,
  ) {}

  async take(batch: Batch): Promise<void> {
    await this.settings.confirmPatiently();
    for (const record of batch.records) this.takeRecord(record, sourceIdOf(record));
    const durable = this.producer.flushed();
    batch.commitAfter(durable);
    this.resubmissions.noteOutcomes(batch.records, durable);
    await this.producer.room();
  }

  private takeRecord(given: KafkaRecord, sourceId: string | undefined): void {
    const source = sourceId === undefined ? undefined : this.settings.sources.get(sourceId);
    let record = given;
    try {
      const plain = inPlainFormat(given);
      if (!plain) return;
      record = plain;
      if (sourceId !== undefined && !source)
        throw new Refusal(422, 'unknown_source', `There is no source "${sourceId.slice(0, 100)}"`);
      const bytes = record.value ?? Buffer.alloc(0);
      const arrival: Arrival = {
        via: 'inbox',
        scope: UNLIMITED,
        traceparent: headerOf(record, 'traceparent'),
        key: defaultKeyOf(record),
      };
      if (!source) this.takeShared(record, bytes, arrival);
      else if (headerOf(record, LOAD_HEADER)) this.sources.enqueue(source, [loadRequestIn(readJson(bytes))]);
      else if (record !== given || isOwnFormat(readJson(bytes), source)) this.takeSourceEvents(source, bytes, arrival);
      else this.sources.take(source, messageOf(record), { record });
    } catch (error) {
      if (!isFault(error)) throw error;
      // It is kept as a plain event, which can be mended, erased and resubmitted without the record's key and headers.
      const message = messageOf(record);
      this.rejections.add(withLookAlike(error, message.body, message.headers), message, source, given);
    }
  }

  private takeShared(record: KafkaRecord, bytes: Buffer, arrival: Arrival): void {
    try {
      this.intake.accept(parseEvents(bytes).events, arrival);
    } catch (error) {
      const value = readJson(bytes);
      if (!isThinMessage(value)) throw error;
      this.takeThin(record, value, arrival);
    }
  }

  private takeSourceEvents(source: Source, bytes: Buffer, arrival: Arrival): void {
    const events = parseEvents(bytes).events.map((event) => ({ ...event, storeId: event.storeId ?? source.store_id }));
    const scope = { ...UNLIMITED, store_ids: storesOfSource(source) };
    this.intake.accept(events, { ...arrival, scope });
    this.activity.add(source.id, 'accepted', events.length);
  }

  /**
   * A Magento observer's message that names no source goes to the one source of its store that can load entities or
   * maps store views. Without such a source, it becomes a thin event.
   */
  private takeThin(record: KafkaRecord, value: unknown, arrival: Arrival): void {
    // A number is the id of Magento's store view.
    const { store_id: given } = firstOf(value);
    const isOurs = typeof given === 'string' && (this.settings.stores.has(given) || !/^\d*$/.test(given));
    const storeId = isOurs ? given : DEFAULT_STORE_ID;
    const [source, another] = [...this.settings.sources.values()].filter(
      (one) =>
        one.platform === 'magento' &&
        one.store_id === storeId &&
        (canLoad(one) || Object.keys(one.options.store_map).length > 0),
    );
    if (another) {
      const reason = `The store "${storeId}" has several Magento sources. Name one in the header ${SOURCE_HEADER}`;
      throw new Refusal(422, 'ambiguous_source', reason, { storeId });
    }
    if (source) this.sources.take(source, messageOf(record), { record });
    else this.intake.accept(eventsWithoutSource(messageOf(record), storeId), arrival);
  }
}
