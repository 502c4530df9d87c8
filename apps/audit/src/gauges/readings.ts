import { DOMAIN_TOPICS, RETRY_TIERS, type Source } from '#contracts';
import type { Reading } from '#kafka';

const FIXED: Reading[] = [
  { group: 'ingest', topics: ['inbox'] },
  { group: 'fanout', topics: DOMAIN_TOPICS },
  { group: 'delivery', topics: ['deliveries'] },
  { group: 'retries', topics: [...RETRY_TIERS.map(({ topic }) => topic), 'retry.dlq'] },
  { group: 'held', topics: ['held'] },
  { group: 'audit', topics: ['attempts'] },
  { group: 'rejected', topics: ['rejected'] },
];

/** Every value of the label `group`. The two groups that read for sources share one. */
export const GROUP_LABELS = [...FIXED.map(({ group }) => group), 'ingest.*'];

export const labelOf = (group: string): string => group.replace(/\..*/, '.*');

/** Every consumer group that should be reading. */
export const readingsOf = (sources: Iterable<Source>): Reading[] => [
  ...FIXED,
  { group: 'ingest.stories', topics: ['observations'] },
  ...[...sources]
    .filter(({ options }) => options.inbox)
    .map(({ id }): Reading => ({ group: 'ingest.sources', topics: [`inbox.${id}`] })),
];
