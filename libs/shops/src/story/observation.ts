// The records of the topic `observations`. They are a stored format: see docs/formats.md before changing one.
import { Parts, type Bytes } from '#contracts';
import type { EntityKind, Evidence, MilestoneType, Reference } from '../adapter.js';

/** The little that decides an entity's events. It holds no personal data. Times are in milliseconds. */
export interface State {
  /** The shop's time of the last change. */
  time?: number;
  createdAt?: number;
  /** Of all that is passed on. */
  fingerprint: string;
  /** Of the source's options that shape the fingerprint. Undefined for the default ones. */
  shape?: string;
  /** An order's. */
  status?: string;
  /** Its milestones. Records in Kafka have this name for them, and so do the rows of what was told. */
  steps?: { [Type in MilestoneType]?: { id: string; at?: number }[] };
  /** The amount that is refunded. It stands in for the refunds where those are not listed. */
  refunded?: number;
  cancelled?: boolean;
  cancelledAt?: number;
  cancellationId?: string;
  /** Quantity and availability, as text to compare. */
  stock?: string;
  listing?: string;
  /** Why an order's parts do not add up. */
  imbalance?: string;
}

/** What a message adds to the state of the entity that it mentions. */
export interface Context {
  /** A digest that is the same for every repeat of the message. */
  key: string;
  evidence: Evidence[];
  ownType?: string;
  /** The shop's time of the message. */
  sentAt?: number;
  /** Our time at which the message came, or the request for the entity left. */
  readAt: number;
  traceparent?: string;
}

/** One look at an entity: from a webhook, a load or a page of a sync. */
export interface Observation extends Context {
  /** A `bare` one is an id that the source has no API to load. */
  form: 'whole' | 'bare' | 'deleted' | 'draft';
  kind: EntityKind;
  id: string;
  /** Where the shop counts stock by location, each location has a story of its own. */
  location?: string;
  /** Undefined for a deletion that names no store view: it goes where the entity was last told. */
  storeId?: string;
  state?: State;
  /** Of a deleted entity: when it was made, where the shop still says. */
  createdAt?: number;
  /** Set where the shop's API was asked. Its answer cannot be a late copy. */
  loaded?: true;
  sync?: {
    id: string;
    since: number;
    /** The entity was last changed before the time that the sync covers. If it was never told, it is only noted. */
    old?: true;
    /** A webhook should have brought the change by now. */
    overdue?: true;
  };
  /** The events' `data`, as JSON text. */
  data: string;
  /** Set where `data` has the platform's own object. */
  platformPayload?: true;
  /** The platform's own object as JSON text, where an endpoint wants it beside the DTO. */
  platformObject?: string;
}

/** A mention that waits its turn at the shop's API. */
export interface LoadRequest extends Context {
  form: 'load';
  reference: Reference;
  views?: string[];
  /** It needs no request, but must not overtake the loads before it. */
  deleted?: true;
  /** A deletion that counts only if the shop lacks the entity. */
  unconfirmed?: true;
  /** No message named the entity, so it is no fault if the shop lacks it. */
  inferred?: true;
  /** What the message itself showed, where it lacks only some details. It is told if the load fails or is late. */
  asSent?: Observation;
}

/** Follows a page's observations, so that the sync learns when they are told. */
export interface PageEnd {
  form: 'page_end';
  syncId: string;
  page: number;
}

export type ObservationRecord = Observation | LoadRequest | PageEnd;

export const STORABLE_NAME = /^[^\0\p{Surrogate}]{1,255}$/u;

const VERSION = 1;
const NO_DATA = { data: undefined };
const FORMS = ['whole', 'bare', 'deleted', 'draft', 'load', 'page_end'];

/** One line of JSON, then `data` untouched. */
export function writeObservation(record: ObservationRecord): Bytes {
  const data = 'data' in record ? record.data : '';
  return new Parts([`${JSON.stringify(Object.assign({ version: VERSION }, record, NO_DATA))}\n`, data]);
}

/** Undefined for bytes that are no such record. Throws for one that a later release wrote. */
export function readObservation(value: Buffer): ObservationRecord | undefined {
  const end = value.indexOf('\n');
  let head;
  try {
    head = JSON.parse(value.toString('utf8', 0, end)) as { version: unknown; form: string; data: string } | null;
  } catch {
    return undefined;
  }
  if (typeof head?.version === 'number' && head.version > VERSION)
    throw new Error(`an observation has version ${head.version}; upgrade this process`);
  if (head?.version !== VERSION || !FORMS.includes(head.form)) return undefined;
  head.data = value.toString('utf8', end + 1);
  const record = head as unknown as ObservationRecord;
  return namesIn(record).every((name) => typeof name === 'string' && STORABLE_NAME.test(name)) ? record : undefined;
}

/** What goes into Postgres as a key. One that it refuses would hold up every source of the partition. */
function namesIn(record: ObservationRecord): unknown[] {
  if (record.form === 'page_end') return [record.syncId];
  if (record.form === 'load') return [record.reference?.kind, record.reference?.id];
  return [record.kind, record.id, record.location ?? 'none'];
}

/** Names a story among those of its source. */
export const storyKey = ({ kind, id, location }: Pick<Observation, 'kind' | 'id' | 'location'>): string =>
  location === undefined ? `${kind}/${id}` : `${kind}/${id}/${location}`;
