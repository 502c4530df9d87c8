// The items of the internal topics. They are a stored format: see docs/formats.md before changing one.

/** An event on its way through the pipeline. */
export interface EventRef {
  id: string;
  type: string;
  store_id: string;
  /** The key on the domain topic: store, kind and id. */
  entity: string;
  /** Ingest's time of acceptance, in milliseconds. */
  accepted_at: number;
  /** The position on the domain topic. */
  partition: number;
  offset: number;
  traceparent: string;
  source_id?: string;
}

export interface CarriedEvent extends EventRef {
  /** The envelope's bytes. */
  body: Buffer;
}

/** One event for one endpoint, on `deliveries`, `retry.*` and `held`, and in the backlog. */
export interface Delivery {
  event: CarriedEvent;
  endpoint_id: string;
  /** The sequence of its last step. */
  sequence: number;
  /** Attempts that failed since the first send or the last replay: its place in the retry schedule. */
  failures: number;
  /** The settings version that it was matched under. Set until its first step. */
  settings_version?: number;
  /** The earliest time at which it may be sent, in milliseconds. */
  due_at?: number;
  /** The fault of ours that it is held for. */
  fault?: OwnFault;
  ordered?: true;
  /** Its endpoint's filter has not taken it yet, and must be run before a send. */
  unfiltered?: true;
  /** A test send: it passes a pause and is tried once. */
  test?: true;
}

export const DELIVERY_STATUSES = ['pending', 'held', 'retrying', 'delivered', 'failed', 'cancelled'] as const;
export type DeliveryStatus = (typeof DELIVERY_STATUSES)[number];

/** Why a request could not be made, through no fault of the receiver. */
export type OwnFault =
  | 'payload_error'
  | 'event_not_logged'
  | 'shop_unavailable'
  | 'no_socket'
  | 'filter_over_budget'
  | 'secrets_unreadable'
  | 'template_error'
  | 'template_busy';
export type HoldReason =
  | OwnFault
  | 'overflow'
  | 'paused'
  | 'disabled'
  | 'breaker_open'
  | 'handover'
  | 'unknown_endpoint'
  | 'ordering'
  | 'replay'
  | 'recovered'
  | 'backfill'
  | 'log_behind';
export type EndReason = 'exhausted' | 'refused' | 'expired' | 'endpoint_deleted' | 'discarded' | 'erased' | 'filtered';

export interface Attempt {
  url: string;
  status_code: number | null;
  latency_ms: number;
  error?: string;
  /** The start of the answer, as well-formed text without NUL. */
  response?: string;
  response_truncated?: true;
  /** The body that was sent, where it differs from the event. */
  request_body?: string;
  /** That of `request_body`, where a template made it. */
  content_type?: string;
  /** How many events the request carried, where it was a batch. */
  batch_size?: number;
  /** The stores of a batch of several events. Left out where they are many, and by version 0.1.0. */
  batch_store_ids?: string[];
}

/** All that the log needs of an event to write a step. */
export type StepEvent = Pick<EventRef, 'id' | 'type' | 'store_id' | 'accepted_at' | 'traceparent'>;

export const stepEventOf = ({ id, type, store_id, accepted_at, traceparent }: StepEvent): StepEvent => ({
  id,
  type,
  store_id,
  accepted_at,
  traceparent,
});

/** One change of a delivery's state, on `attempts`. The step with the highest sequence is the current one. */
export interface Step {
  event: StepEvent;
  endpoint_id: string;
  sequence: number;
  status: DeliveryStatus;
  /** In milliseconds; for an attempt, its start. */
  at: number;
  reason?: HoldReason | EndReason;
  next_attempt_at?: number;
  attempt?: Attempt;
  /** What went wrong, where the reason is a fault of ours. */
  error?: string;
}

/** An order to forget something, on `attempts`. It names no person, and a restored log obeys it again. */
export interface ErasureRecord {
  /**
   * `exchanges` are the request bodies and answers of an event's attempts, and a `mention` is a part of its body.
   * An `entity` is one that nobody may bring back. Its id is an `erasedDigest`, keyed unless an earlier version sent it.
   */
  target: 'event' | 'exchanges' | 'mention' | 'rejected' | 'entity';
  id: string;
  /** The event's time of acceptance, the record's of rejection or the entity's of erasure, in milliseconds. */
  stored_at: number;
  /** Of a mention: offsets into the body, each followed by the number of bytes that become stars. */
  spans?: number[];
  /** Of an entity: the source that it came from. */
  source_id?: string;
  /** The same for all that were sent together, so that their sender can see them arrive. */
  request_id: string;
}

/** The endpoints that fanout matched to an event, on `attempts`. A repeated event has no such record. */
export interface MatchedEvent {
  event: CarriedEvent;
  /** The envelope's `created_at`. */
  created_at: string;
  /** CRC-32 of `data`, which tells a repeat from a reused key. */
  fingerprint: number;
  endpoint_ids: string[];
  /** Those of `endpoint_ids` that take their events in order. */
  ordered_ids?: string[];
  /** Those of `endpoint_ids` whose filter is left to delivery. */
  unfiltered_ids?: string[];
  /** A test send, which the event feed leaves out. */
  test?: true;
}

/** A replay starts a new run of sequences, above anything that the run before it can reach. */
export const RUN_LENGTH = 1_000_000;

/** The places of the end states at the top of a run: a stray duplicate cannot undo one, and `delivered` beats all. */
export const END_PLACES = { failed: RUN_LENGTH - 3, cancelled: RUN_LENGTH - 2, delivered: RUN_LENGTH - 1 } as const;

const runStart = (sequence: number): number => sequence - (sequence % RUN_LENGTH);

export const endSequence = (sequence: number, status: keyof typeof END_PLACES): number =>
  runStart(sequence) + END_PLACES[status];

export const nextRun = (sequence: number): number => runStart(sequence) + RUN_LENGTH;

/** Whether a step with this sequence leaves its delivery still to be sent. */
export const isOpen = (sequence: number): boolean => sequence % RUN_LENGTH < END_PLACES.failed;

/** Whether a delivery that was seen at `seen` has since been replayed, delivered or cancelled. Attempts that fail do not count. */
export const isOvertaken = (seen: number, sequence: number): boolean =>
  sequence !== seen && sequence > endSequence(seen, 'failed');

/** What can be asked of an endpoint's owner: a new run, or an end. */
export type CommandAction = 'replay' | 'recovered' | 'backfill' | 'discarded' | 'erased' | 'endpoint_deleted';

export const startsRun = (action: CommandAction) =>
  action === 'replay' || action === 'recovered' || action === 'backfill';

/** The sequence of a command's step, given the sequence that its sender saw. Applying one twice changes nothing. */
export const sequenceAfter = (action: CommandAction, seen: number): number =>
  startsRun(action) ? nextRun(seen) : endSequence(seen, 'cancelled');
