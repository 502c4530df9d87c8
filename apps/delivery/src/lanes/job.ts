import type { Delivery } from '#contracts';

/** A record of the `deliveries` topic, held uncommitted until the last of its jobs is settled. */
export class Ticket {
  constructor(
    private open: number,
    private readonly release: () => void,
  ) {}

  done(): void {
    if (--this.open === 0) this.release();
  }
}

/** A row of the backlog, as it was when it was taken. */
export interface BacklogRow {
  place: number;
  sequence: number;
}

/** A delivery in memory, and the durable place that it stays in until it is settled. */
export interface Job {
  delivery: Delivery;
  origin: Ticket | BacklogRow;
  queuedAt: number;
}

export type BacklogJob = Job & { origin: BacklogRow };

export const isFromBacklog = (job: Job): job is BacklogJob => !(job.origin instanceof Ticket);

const JOB_OVERHEAD_BYTES = 500;

export const bytesOf = ({ delivery }: Pick<Job, 'delivery'>): number => delivery.event.body.length + JOB_OVERHEAD_BYTES;
