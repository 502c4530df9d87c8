import { LIMITS } from '#contracts';

/** One occurrence of an event id. The id implies the topic. */
export interface Sighting {
  id: string;
  partition: number;
  offset: number;
  accepted_at: number;
  fingerprint: number;
}

export type Verdict = 'new' | 'repeat' | 'conflict';

/**
 * Having seen an id proves nothing: a crash may have come before its deliveries were written. But a lower offset of the
 * same partition is always handled to the end before this one is committed, so only that makes a repeat.
 */
export function judge(event: Sighting, first: Sighting | undefined, keyIsPublishers: boolean): Verdict {
  if (!first || Math.abs(event.accepted_at - first.accepted_at) >= LIMITS.repeatWindowMs) return 'new';
  const samePartition = first.partition === event.partition;
  if (samePartition && first.offset >= event.offset) return 'new';
  if (keyIsPublishers && first.fingerprint !== event.fingerprint) return 'conflict';
  return samePartition ? 'repeat' : 'new';
}

/** The newest sightings, for the time that the log takes to catch up. */
export class RecentSightings {
  private young = new Map<string, Sighting>();
  private old = new Map<string, Sighting>();

  constructor(private readonly generationSize = 50_000) {}

  get(id: string): Sighting | undefined {
    return this.young.get(id) ?? this.old.get(id);
  }

  add(sighting: Sighting): void {
    if (this.young.size >= this.generationSize) [this.old, this.young] = [this.young, new Map<string, Sighting>()];
    this.young.set(sighting.id, sighting);
  }
}
