export const RETRY_TIERS = [
  { topic: 'retry.5s', seconds: 5 },
  { topic: 'retry.1m', seconds: 60 },
  { topic: 'retry.5m', seconds: 300 },
  { topic: 'retry.30m', seconds: 1800 },
  { topic: 'retry.2h', seconds: 7200 },
  { topic: 'retry.12h', seconds: 43_200 },
] as const;

/** A retry's wait varies at random by up to this share, in either direction. */
export const RETRY_JITTER = 0.2;

/** A tier keeps a record for the shortest wait that the jitter allows. What remains is waited on the tiers below. */
export const tierStayMs = ({ seconds }: { seconds: number }): number => 1000 * seconds * (1 - RETRY_JITTER);

export const DOMAIN_TOPICS = ['events.order', 'events.product', 'events.customer', 'events.other'] as const;

/** Every topic that `migrate` makes, without the installation's prefix. */
export const TOPICS = [
  'inbox',
  'observations',
  ...DOMAIN_TOPICS,
  'rejected',
  'deliveries',
  ...RETRY_TIERS.map(({ topic }) => topic),
  'retry.dlq',
  'held',
  'dlq',
  'attempts',
] as const;

export type DomainTopic = (typeof DOMAIN_TOPICS)[number];
export type RetryTopic = (typeof RETRY_TIERS)[number]['topic'];
/** `inbox.<source id>` is a source's own inbox. `loads` exists only where version 0.1.0 made it. */
export type Topic = (typeof TOPICS)[number] | `inbox.${string}` | 'loads';

/** `order` for `order.placed`. */
export function kindOf(type: string): string {
  const dot = type.indexOf('.');
  return dot < 0 ? type : type.slice(0, dot);
}

export function domainTopicOf(type: string): DomainTopic {
  const kind = kindOf(type);
  return kind === 'order' || kind === 'product' || kind === 'customer' ? `events.${kind}` : 'events.other';
}

/** The partition counts that `migrate` recorded. Keys stay where they are when an operator adds a partition. */
export abstract class PartitionCounts {
  abstract partitionsOf(topic: Topic): number;
}
