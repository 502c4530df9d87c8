import type { Source } from '#contracts';
import type { KafkaRecord } from '#kafka';
import type { Observation, Told } from '#shops';

/** One entity's part in a batch. */
export interface Story {
  source: Source;
  entity: string;
  /** In the order of their records. */
  observations: { seen: Observation; record: KafkaRecord }[];
  /** The row, as read and then as each observation leaves it. */
  told?: Told;
  /** What happened in the shop before this time, in milliseconds, is history. */
  since: number;
  /** Whether it, or its customer, was erased on request. Nothing may bring the person back. */
  erased?: boolean;
}

/**
 * Whether a record is read again after a crash, with its row already written. The timestamp is compared too, because
 * offsets start from 0 again when a topic is made anew.
 */
export const isApplied = ({ offset, timestamp }: KafkaRecord, position: Told['position']): boolean =>
  position !== undefined && offset <= position[0] && timestamp <= position[1];
