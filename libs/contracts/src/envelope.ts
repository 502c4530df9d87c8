import { crc32 } from 'node:zlib';
import { joined, Parts, type Bytes } from './parts.js';

/** The value of a record on a domain topic, and the body of a webhook. */
export interface Envelope<Data = unknown> {
  id: string;
  /** Set where `data` has `platform_object`. It follows the id, so that it can be found without reading the rest. */
  platform?: string;
  type: string;
  schema_version: number;
  store_id: string;
  account_id?: string;
  created_at: string;
  data: Data;
}

export type EnvelopeHead = Omit<Envelope, 'data'>;

const DATA_MEMBER = Buffer.from(',"data":');

/** `data` is JSON text and goes in untouched. It comes last, so that the head can be read without parsing it. */
export const envelopeOf = (head: EnvelopeHead, data: string): Bytes =>
  new Parts([`${JSON.stringify(head).slice(0, -1)},"data":`, data, '}']);

export const writeEnvelope = (head: EnvelopeHead, data: string): Buffer => joined(envelopeOf(head, data));

export function readEnvelope(body: Buffer): { head: EnvelopeHead; data: Buffer } {
  const end = body.indexOf(DATA_MEMBER);
  if (end < 0) throw new SyntaxError('not an envelope: it has no "data" after its head');
  return {
    head: JSON.parse(`${body.toString('utf8', 0, end)}}`) as EnvelopeHead,
    data: body.subarray(end + DATA_MEMBER.length, -1),
  };
}

/** An envelope from its `data` on. Its head is not parsed, and its end may be cut off. */
export const dataIn = (body: Buffer): Buffer => body.subarray(body.indexOf(DATA_MEMBER) + DATA_MEMBER.length);

export const hasPlatformObject = (body: Buffer): boolean => body.toString('latin1', 0, 64).includes(',"platform":');

/** The key of a record on a domain topic. Only the entity's id, which comes last, can hold a slash. */
export const entityKey = (storeId: string, kind: string, entityId: string): string => `${storeId}/${kind}/${entityId}`;

export const entityIdOf = (key: string): string => key.slice(key.indexOf('/', key.indexOf('/') + 1) + 1);

/** The header that names the source of an event that came from a shop platform. */
export const SOURCE_HEADER = 'cartwire-source';

/** On the inbox: the id of the rejected record that this one resubmits. */
export const RESUBMITS_HEADER = 'cartwire-resubmits';

/** On a domain topic: the milliseconds by which the record's timestamp may lie behind Postgres's clock, if they differ. */
export const CLOCK_HEADER = 'cartwire-clock-behind';

/** On a domain topic: a checksum of all that ingest knew to be erased when it screened the event. */
export const SCREENED_HEADER = 'cartwire-screened';

/** On a domain topic: what screening did to the event, if anything. */
export const ERASED_HEADER = 'cartwire-erased';

/** Beside {@link ERASED_HEADER}: the fingerprint of `data` as it was published, by which a repeat is known. */
export const FINGERPRINT_HEADER = 'cartwire-fingerprint';

export const dataFingerprint = (data: Buffer | string): number => crc32(data) | 0;
