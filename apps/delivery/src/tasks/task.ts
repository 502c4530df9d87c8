import type { CarriedEvent, Delivery } from '#contracts';
import type { DeliveryKey } from '#database';
import type { DeliveryState } from '../state/delivery-state.js';

/** The commit of a Kafka record, which waits until the last of the record's deliveries is durable somewhere else. */
export class PendingCommit {
  constructor(
    private remaining: number,
    private readonly commit: () => void,
  ) {}

  add(deliveries: number): void {
    this.remaining += deliveries;
  }

  done(): void {
    if (--this.remaining === 0) this.commit();
  }
}

/** A delivery that this process is working on. */
export interface Task {
  event: CarriedEvent;
  endpointId: string;
  state: DeliveryState;
  /** Whether the endpoint's filter has yet to take it. */
  unfiltered: boolean;
  queuedAt: number;
  /** The commit of the record that it came in, for as long as that waits for this task. */
  pendingCommit: PendingCommit | undefined;
  /** Its row in the backlog, with the state that is stored there. */
  row: { place: number; state: DeliveryState } | undefined;
  /** Whether its outcome is decided, and only remains to be written. */
  settled: boolean;
}

const TASK_OVERHEAD_BYTES = 500;

/** A direct task is of an ordered delivery that is sent ahead of its row in the backlog. */
export const isDirect = ({ state, row }: Task): boolean => state.ordered && !row;

export const bytesOf = ({ event }: Pick<Task, 'event'>): number => event.body.length + TASK_OVERHEAD_BYTES;

/** Keeps the order of an entity's events, and brings the deliveries of one event together. */
export const byAge = ({ event: a }: Pick<Task, 'event'>, { event: b }: Pick<Task, 'event'>): number =>
  a.accepted_at - b.accepted_at || a.partition - b.partition || a.offset - b.offset;

/** Names an entity among those of all endpoints. */
export const entityKeyOf = (endpointId: string, { entity }: CarriedEvent): string => endpointId + entity;

/** A body that waits on a slow receiver must not keep its whole fetch in memory. */
export function copyBodies(deliveries: readonly Delivery[]): void {
  for (const event of new Set(deliveries.map(({ event }) => event))) event.body = Buffer.from(event.body);
}

export const keyOf = ({ event, endpointId }: Task): DeliveryKey => ({
  accepted_at: new Date(event.accepted_at),
  event_id: event.id,
  endpoint_id: endpointId,
});

/** The task of an unordered delivery that is due, as all are on `deliveries` and on the short cut. */
export const taskOf = (delivery: Delivery, pendingCommit: PendingCommit | undefined, queuedAt: number): Task => ({
  event: delivery.event,
  endpointId: delivery.endpoint_id,
  state: {
    name: 'waiting',
    sequence: delivery.sequence,
    failures: delivery.failures,
    ordered: false,
    test: delivery.test === true,
    waitsInBacklog: false,
    acceptedAt: delivery.event.accepted_at,
    dueAt: undefined,
    fault: undefined,
  },
  unfiltered: delivery.unfiltered === true,
  queuedAt,
  pendingCommit,
  row: undefined,
  settled: false,
});

/** The task of an ordered delivery that has no row yet. If it has to wait, it does so in the backlog. */
export function directTaskOf(delivery: Delivery, queuedAt: number): Task {
  const task = taskOf(delivery, undefined, queuedAt);
  task.state.ordered = true;
  task.state.waitsInBacklog = true;
  return task;
}

export const recordOf = ({ event, endpointId, state, unfiltered }: Task): Delivery => ({
  event,
  endpoint_id: endpointId,
  sequence: state.sequence,
  failures: state.failures,
  due_at: state.dueAt,
  fault: state.fault,
  unfiltered: unfiltered || undefined,
  test: state.test || undefined,
});
