import { Controller } from '@nestjs/common';
import { groupBy, type Source } from '#contracts';
import { Settings } from '#database';
import { Consume, KafkaTransport, Producer, publishRejection, readingOf, type Batch, type KafkaRecord } from '#kafka';
import { describeError, keepTrying } from '#runtime';
import { canLoad, isSyncedKind, readObservation, storyKey, tell, type Observation } from '#shops';
import type { NewLoad } from '../loads/loads.repository.js';
import { Loads, STORIES_GROUP } from '../loads/loads.service.js';
import { Activity } from '../sources/activity.service.js';
import { ErasedStories } from './erased-stories.service.js';
import { LoggedStories } from './logged-stories.service.js';
import { StoriesRepository, type SourceTimes, type SyncProgress } from './stories.repository.js';
import { StoryEvents } from './story-events.service.js';
import { isApplied, type Story } from './story.js';

/** Long enough for a shop's transaction to commit, and for clocks that differ a little to agree. */
const RELOAD_MS = 2000;
/** A batch here costs three trips to Postgres, so under load it pays to fetch less often than other consumers do. */
const EXTRA_WEIGHT = 3;
const UNKNOWN_TIMES: SourceTimes = { createdAt: 0, storiesSince: 0, formerSyncsSince: null };

/** All that follows from one batch, besides its events. */
interface BatchWork {
  stories: Story[];
  loads: NewLoad[];
  syncs: Map<string, SyncProgress>;
}

/**
 * Compares observations with what was told. Events go to Kafka first and rows to Postgres after, so a crash between
 * the two tells the same events again under the same ids. While Postgres is away, observations wait in their topic.
 */
@Controller()
export class StoriesConsumer {
  constructor(
    private readonly settings: Settings,
    private readonly repository: StoriesRepository,
    private readonly log: LoggedStories,
    private readonly erased: ErasedStories,
    private readonly events: StoryEvents,
    private readonly loads: Loads,
    private readonly activity: Activity,
    private readonly producer: Producer,
    private readonly transport: KafkaTransport,
  ) {}

  @Consume(readingOf(STORIES_GROUP))
  async handle(batch: Batch): Promise<void> {
    this.transport.consumer(STORIES_GROUP)?.pace.count(EXTRA_WEIGHT * batch.records.length);
    const work = await this.classify(batch.records);
    await Promise.all([this.readRows(work.stories), this.erased.mark(work.stories)]);
    const changed = [];
    for (const story of work.stories) {
      if (this.continueStory(story, work)) changed.push(story);
      const room = this.producer.room();
      if (room) await room;
    }
    await this.producer.flushed();

    const rows = changed.map(({ source, entity, told }) => ({ sourceId: source.id, entity, told: told! }));
    await keepTrying('queue loads', () => this.loads.add(work.loads), batch.signal);
    await keepTrying('store what was told', () => this.repository.write(rows, work.syncs), batch.signal);
  }

  private async classify(records: readonly KafkaRecord[]): Promise<BatchWork> {
    const isKnown = ({ key }: KafkaRecord) => this.settings.sources.has(String(key));
    // The source may be a moment old. One that is still unknown has been deleted.
    if (!records.every(isKnown) && !(await this.settings.confirm())) throw new Error('Postgres does not answer');

    const stories = new Map<string, Story>();
    const work: BatchWork = { stories: [], loads: [], syncs: new Map() };
    for (const record of records) {
      const given = readObservation(record.value ?? Buffer.alloc(0));
      const source = this.settings.sources.get(String(record.key));
      if (!given) this.reject(record, 'The record is no observation');
      else if (!source) continue;
      else if (given.form === 'load') work.loads.push({ sourceId: source.id, request: given, delayMs: 0 });
      else if (given.form === 'page_end') progressOf(work, given.syncId).pages = given.page;
      else {
        const entity = storyKey(given);
        const story = stories.get(source.id + entity) ?? { source, entity, observations: [], since: 0 };
        story.observations.push({ seen: given, record });
        stories.set(source.id + entity, story);
      }
    }
    return { ...work, stories: [...stories.values()] };
  }

  private async readRows(stories: Story[]): Promise<void> {
    if (stories.length === 0) return;
    const bySource = groupBy(stories, ({ source }) => source.id);
    const names = stories.map(({ source, entity }) => ({ sourceId: source.id, entity }));
    const { rows, times } = await this.repository.read(names, [...bySource.keys()]);
    for (const [place, story] of stories.entries()) story.told = rows[place];
    for (const [id, own] of bySource) await this.log.complete(own, times[id] ?? UNKNOWN_TIMES);
  }

  /** Publishes the events that a story's observations call for, and gives whether its row has changed. */
  private continueStory(story: Story, work: BatchWork): boolean {
    const { source } = story;
    const stored = story.told?.position;
    let hasChanged = false;
    for (const { seen, record } of story.observations) {
      if (isApplied(record, stored) || (story.erased && isWithheldAfterErasure(seen))) continue;
      const last = story.told;
      let update;
      try {
        update = tell(last, seen, Math.min(story.since, seen.sync?.since ?? Infinity));
        this.events.publish(source, seen, update, story.erased);
      } catch (error) {
        // Neither call does any I/O, so a retry would fail the same way and stall every source of the partition.
        this.reject(record, `The observation cannot be told: ${describeError(error)}`);
        continue;
      }
      if (seen.sync) {
        const progress = progressOf(work, seen.sync.id);
        progress.published += update.events.length;
        // Changes that leave the shop's time alone cannot be dated, and many of them have no webhook.
        if (seen.sync.overdue && seen.state?.time !== last?.time) progress.missed += update.events.length;
      }
      if (update.reload) work.loads.push(...reloadOf(source, seen));
      if (update.told?.unbalanced && !last?.unbalanced)
        this.activity.add(source.id, 'unbalanced', 1, seen.state?.imbalance);
      if (!update.told || update.told === last) continue;
      const timestamp = Math.max(record.timestamp, last?.position?.[1] ?? 0);
      story.told = update.told;
      story.told.position = [record.offset, timestamp];
      hasChanged = true;
    }
    return hasChanged;
  }

  private reject(record: KafkaRecord, reason: string): void {
    const value = record.value ?? Buffer.alloc(0);
    void publishRejection(this.producer, { code: 'unreadable', reason, value, record });
  }
}

/** An erased entity makes events only when it is deleted, or when it is an order and its shop sends a message. */
const isWithheldAfterErasure = ({ form, kind, sync }: Observation): boolean =>
  form !== 'deleted' && (sync !== undefined || kind === 'customer');

function progressOf({ syncs }: BatchWork, id: string): SyncProgress {
  const progress = syncs.get(id) ?? { published: 0, missed: 0, pages: 0 };
  syncs.set(id, progress);
  return progress;
}

function reloadOf(source: Source, { kind, id, key, readAt, traceparent }: Observation): NewLoad[] {
  if (!isSyncedKind(kind) || !canLoad(source)) return [];
  const context = { key, readAt, traceparent, evidence: [], inferred: true as const };
  return [{ sourceId: source.id, request: { ...context, form: 'load', reference: { kind, id } }, delayMs: RELOAD_MS }];
}
