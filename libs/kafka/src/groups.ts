import { DOMAIN_TOPICS, RETRY_TIERS, type Topic } from '#contracts';

/** What each of Cartwire's consumer groups reads, in the order of an event's way. */
const TOPICS_BY_GROUP = {
  ingest: ['inbox'],
  'ingest.stories': ['observations'],
  fanout: DOMAIN_TOPICS,
  delivery: ['deliveries'],
  retries: [...RETRY_TIERS.map(({ topic }) => topic), 'retry.dlq'],
  held: ['held'],
  audit: ['attempts'],
  rejected: ['rejected'],
} satisfies Record<string, readonly Topic[]>;

export type GroupName = keyof typeof TOPICS_BY_GROUP;

export const GROUP_NAMES = Object.keys(TOPICS_BY_GROUP) as GroupName[];

/** One further group reads the sources' own inboxes, so its topics come and go with those. */
export const SOURCE_INBOXES_GROUP = 'ingest.sources';

/** A consumer group and the topics that it reads, without the installation's prefix. */
export interface Reading {
  group: string;
  topics: readonly Topic[];
}

export const readingOf = (group: GroupName): Reading => ({ group, topics: TOPICS_BY_GROUP[group] });
