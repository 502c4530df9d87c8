import type { Attempt, CommandAction, Endpoint, HoldReason, OwnFault, Step } from '#contracts';
import type { ResponseClass } from './rules.js';

export type StateName =
  /** It may be sent, from `dueAt` on. It lies in a lane, a retry tier or the backlog. */
  | 'waiting'
  /** A request that carries it is open. */
  | 'sending'
  /** It was cancelled or replayed while a request for it was open. Its entity waits until that has ended. */
  | 'withdrawn'
  /** An earlier event of its entity goes first. */
  | 'behind'
  /** It is set aside, out of the way of the endpoint's other stores. */
  | 'store_paused'
  /** It has failed, and the later events of its entity wait until it is replayed or discarded. */
  | 'dead_letter'
  /** Nothing more is to be done with this copy of it. */
  | 'ended';

export interface DeliveryState {
  name: StateName;
  /** The number of its last step in the log. Of two copies of a delivery, the one with the higher is the newer. */
  sequence: number;
  /** Attempts that failed in this run: its place in the retry schedule. */
  failures: number;
  ordered: boolean;
  test: boolean;
  /** Where it goes if it has to wait: into a row of the backlog, or else into a new Kafka record. */
  waitsInBacklog: boolean;
  acceptedAt: number;
  /** The earliest time at which it may be sent. Without one, it takes its turn by `acceptedAt`. */
  dueAt?: number;
  fault?: OwnFault;
}

export interface Answer {
  responseClass: ResponseClass;
  retryAfter: string | undefined;
  startedAt: number;
  attempt: Attempt;
  /** A random number from 0 to 1, which sets the jitter of a retry. */
  chance: number;
}

/** All that can happen to a delivery. */
export type Input = { at: number } & (
  | { type: 'request_started' }
  /** It was left out of its request, and nothing was sent. */
  | { type: 'request_dropped' }
  | ({ type: 'answered' } & Answer)
  | { type: 'batch_too_large'; startedAt: number; attempt: Attempt }
  | { type: 'own_fault'; reason: OwnFault; error: string }
  | { type: 'stopped'; reason: HoldReason }
  | { type: 'command'; action: CommandAction; seen: number; eventAvailable: boolean }
  /** A command has ended the delivery or started a new run, while this copy was in memory. */
  | { type: 'superseded' }
  /** The log has been asked how far the delivery has come. */
  | { type: 'log_read'; sequence: number }
  | { type: 'settings_changed' }
  | { type: 'filtered_out' }
  | { type: 'expired' }
);

type EndpointRules = Pick<
  Endpoint,
  'retry_on' | 'retry_schedule_seconds' | 'ordering' | 'ordering_on_failure' | 'deleted_at'
>;

export interface DeliverySettings {
  /** Undefined while this process does not know the endpoint. */
  endpoint: EndpointRules | undefined;
  storePaused: boolean;
}

export type StepFields = Omit<Step, 'event' | 'endpoint_id'>;

export interface Transition {
  state: DeliveryState;
  /** The entry that the log of deliveries gets for it. */
  step?: StepFields;
  /** Where a copy of the delivery has to be written. */
  publish?: 'retry' | 'held' | 'dlq';
}
