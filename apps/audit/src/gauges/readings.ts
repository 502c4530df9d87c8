import { DOMAIN_TOPICS, RETRY_TIERS, type Source } from '#contracts';
import type { Reading } from '#kafka';

const FIXED: Reading[] = [
  { group: 'ingest', topics: ['inbox'] },
  { group: 'fanout', topics: DOMAIN_TOPICS },
  { group: 'delivery', topics: ['deliveries'] },
  { group: 'retries', topics: RETRY_TIERS.map(({ topic }) => topic) },
  { group: 'held', topics: ['held'] },
  { group: 'audit', topics: ['attempts'] },
  { group: 'rejected', topics: ['rejected'] },
];

/** Every value of the label `group`. The groups of all sources share two, which keeps the series bounded. */
export const GROUP_LABELS = [...FIXED.map(({ group }) => group), 'ingest.*', 'loads.*'];

export const labelOf = (group: string): string => group.replace(/\..*/, '.*');

/** Every consumer group that should be reading. */
export function readingsOf(sources: Iterable<Source>): Reading[] {
  const readings = [...FIXED];
  for (const { id, options } of sources) {
    if (options.inbox) readings.push({ group: `ingest.${id}`, topics: [`inbox.${id}`] });
    if (options.queued) readings.push({ group: `loads.${id}`, topics: ['loads'] });
  }
  return readings;
}
