import { LIMITS } from '#contracts';

/** One record in Kafka that carries an event id. The id implies the topic. */
export interface Occurrence {
  id: string;
  partition: number;
  offset: number;
  accepted_at: number;
  fingerprint: number;
}

export type Verdict = 'new' | 'repeat' | 'conflict';

/**
 * Compares an event with the first known occurrence of its id.
 *
 * Having seen an id does not make a repeat, since a crash may have come before its deliveries were written. A lower
 * offset of the same partition does: it is always handled to the end before this one is committed. So does an earlier
 * acceptance, since a partition that has lost records gives their offsets out again.
 *
 * Other data under one id is a conflict only if a publisher chose the key. A shop may resend with other bytes.
 */
export function verdictOf(event: Occurrence, first: Occurrence | undefined, hasPublisherKey: boolean): Verdict {
  if (!first || Math.abs(event.accepted_at - first.accepted_at) >= LIMITS.repeatWindowMs) return 'new';
  const samePartition = first.partition === event.partition;
  if (samePartition && first.offset >= event.offset && first.accepted_at >= event.accepted_at) return 'new';
  if (hasPublisherKey && first.fingerprint !== event.fingerprint) return 'conflict';
  return samePartition ? 'repeat' : 'new';
}
