import type { Source } from '#contracts';
import { GROUP_NAMES, readingOf, SOURCE_INBOXES_GROUP, type Reading } from '#kafka';

/** The two groups that read for sources share a label. */
export const labelOf = (group: string): string => group.replace(/\..*/, '.*');

/** Every value of the label `group`. */
export const GROUP_LABELS = GROUP_NAMES.map(labelOf);

/** Every consumer group that should be reading. */
export const readingsOf = (sources: Iterable<Source>): Reading[] => [
  ...GROUP_NAMES.map(readingOf),
  ...[...sources]
    .filter(({ options }) => options.inbox)
    .map(({ id }): Reading => ({ group: SOURCE_INBOXES_GROUP, topics: [`inbox.${id}`] })),
];
