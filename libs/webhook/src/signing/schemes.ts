import type { EndpointOptions } from '#contracts';

export type SchemeName = EndpointOptions['signature_scheme'];

/** How one kind of receiver expects a request to be signed. Every scheme is an HMAC with SHA-256. */
export interface Scheme {
  /** The headers' names, unless the endpoint has its own. */
  names: { signature: string; timestamp?: string; id?: string; type?: string };
  /** The signed text before the body. */
  head: (id: string, seconds: string) => string;
  encoding: 'base64' | 'hex';
  /** Stands before each signature. */
  label: string;
  /** Stands between the signatures of a rotation. Without it the header has room for one. */
  separator?: string;
  /** Stands before them all. */
  opening?: (seconds: string) => string;
  /** The value of the timestamp's header, where that is not Unix seconds. */
  time?: (seconds: string) => string;
  /** The id, timestamp and signature are sent again under this prefix. */
  repeatAs?: string;
}

const STANDARD: Scheme = {
  names: { signature: 'webhook-signature', timestamp: 'webhook-timestamp' },
  head: (id, seconds) => `${id}.${seconds}.`,
  encoding: 'base64',
  label: 'v1,',
  separator: ' ',
};

const OF_BODY = { head: () => '', encoding: 'hex', label: '' } as const;
const OF_TIME_AND_BODY = { ...OF_BODY, head: (_id: string, seconds: string) => `${seconds}.` };

const OUTPOST_NAMES = {
  signature: 'x-outpost-signature',
  timestamp: 'x-outpost-timestamp',
  id: 'x-outpost-event-id',
  type: 'x-outpost-topic',
};

export const SCHEMES: Record<SchemeName, Scheme> = {
  standard: STANDARD,
  svix: { ...STANDARD, repeatAs: 'svix-' },
  timestamped: {
    ...OF_TIME_AND_BODY,
    names: { signature: 'X-Cartwire-Signature' },
    label: 'v1=',
    separator: ',',
    opening: (seconds) => `t=${seconds},`,
  },
  split: { ...OF_TIME_AND_BODY, names: { signature: 'X-Webhook-Signature', timestamp: 'X-Webhook-Timestamp' } },
  body: { ...OF_BODY, names: { signature: 'shopware-shop-signature' } },
  outpost: {
    ...OF_BODY,
    names: OUTPOST_NAMES,
    separator: ',',
    opening: () => 'v0=',
    time: (seconds) => new Date(Number(seconds) * 1000).toISOString().replace('.000', ''),
  },
  outpost_legacy: {
    ...OF_TIME_AND_BODY,
    names: OUTPOST_NAMES,
    separator: ',',
    opening: (seconds) => `t=${seconds},v0=`,
  },
};
