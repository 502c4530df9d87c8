import { Inject, Injectable } from '@nestjs/common';
import { DAY_MS, groupBy, kindOf } from '#contracts';
import { CONFIG, type Config } from '#runtime';
import { toldFromLog } from '#shops';
import { StoriesRepository, type SourceTimes } from './stories.repository.js';
import type { Story } from './story.js';

const idOf = ({ observations }: Story): string => observations[0]!.seen.id;
const isSynced = ({ observations }: Story): boolean => observations.some(({ seen }) => seen.sync);

/**
 * Version 0.1.0 published the changes from `firstPublished` on, and the log has dropped those before `story.since`.
 * A sync that reaches back further would publish them again, so for such an entity it starts at `story.since`.
 */
function limitSyncs(story: Story, firstPublished: number): void {
  for (const { seen } of story.observations) {
    const changedAt = seen.state?.time;
    if (!seen.sync || changedAt === undefined || changedAt < firstPublished) continue;
    seen.sync.since = Math.max(seen.sync.since, story.since);
    if (changedAt < story.since) seen.sync.old = true;
  }
}

/** Asks the event log what a story's row cannot know: what was told before there were rows. */
@Injectable()
export class LoggedStories {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly repository: StoriesRepository,
  ) {}

  /** Sets `since` of one source's stories, and `told` where the log has to stand in for the row. */
  async complete(stories: Story[], { createdAt, storiesSince, formerSyncsSince }: SourceTimes): Promise<void> {
    if (storiesSince === null) throw new Error('the log is still catching up with what the former version told');
    const logStart = Date.now() - this.config.retentionDays * DAY_MS;
    const rowless: Story[] = [];
    for (const story of stories) {
      const { state } = story.observations[0]!.seen;
      // An entity that was made after the stories began cannot be in the log. Events under its id are an earlier shop's.
      const isOlder = (state?.createdAt ?? -Infinity) < storiesSince;
      const mayBeLogged = isOlder && storiesSince > createdAt;
      // What happened before the log begins may have been told, and forgotten.
      story.since = mayBeLogged ? Math.max(createdAt, Math.min(logStart, storiesSince)) : createdAt;
      if (!story.told && (mayBeLogged || (isOlder && isSynced(story)))) rowless.push(story);
    }
    await this.fillRows(rowless);

    const firstPublished = Math.min(createdAt, formerSyncsSince ?? Infinity);
    for (const story of stories) if (story.since > createdAt) limitSyncs(story, firstPublished);
  }

  private async fillRows(stories: Story[]): Promise<void> {
    if (stories.length === 0) return;
    const { source } = stories[0]!;
    const all = await this.repository.logged(source, stories.map(idOf));
    const logged = groupBy(all, ({ type, id }) => `${kindOf(type)}/${id}`);
    for (const story of stories) {
      // The log does not tell one location's stock from another's, so such a story has no events here.
      const events = logged.get(story.entity);
      if (!events) continue;
      const observations = story.observations.map(({ seen }) => seen);
      const { told, seen, evidence } = toldFromLog(source, events, observations);
      story.told = told;
      seen.evidence.push(...evidence);
    }
  }
}
