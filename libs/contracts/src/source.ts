import { z } from 'zod';
import { LIMITS } from './limits.js';
import { tenantId, uid } from './scope.js';

export const PLATFORMS = ['magento', 'shopware', 'woocommerce', 'shopify'] as const;
export type Platform = (typeof PLATFORMS)[number];

export const DEFAULT_SYNC_INTERVAL_SECONDS = 900;

/** A source's choices that are no secret. */
export const sourceOptions = z.object({
  uid,
  name: z.string().trim().max(200).default(''),
  payload: z.enum(['dto', 'platform']).default('dto').describe("The common DTO, or the platform's own object"),
  metadata_keys: z
    .array(z.string().trim().min(1).max(255))
    .max(50)
    .default([])
    .describe("The shop's own fields of an order that are passed on in `metadata`"),
  store_map: z
    .record(z.string().trim().min(1).max(100), tenantId.nullable())
    .refine((map) => Object.keys(map).length <= 200, 'must have at most 200 entries')
    .default({})
    .describe('Our store for each store view or sales channel. Null drops its events; `*` stands for all others'),
  inbox: z.boolean().default(false).describe('Whether the source has an inbox topic of its own'),
  api_url: z.string().trim().max(2000).nullable().default(null).describe("The shop's base address"),
  ingest_url: z
    .url({ protocol: /^https?$/, error: 'must be an address such as "https://hooks.example.com"' })
    .max(2000)
    .regex(/^[^?#@\s]*$/, 'must have no query, user or password')
    .refine((url) => !/\/ingest\/(sources|events)/.test(url), 'must end before /ingest')
    .nullable()
    .default(null)
    .describe('The address at which this shop reaches ingest, in place of `CARTWIRE_INGEST_URL`'),
  max_concurrency: z.int().min(1).max(64).default(4).describe('Requests to the shop at one time'),
  rate_limit_per_second: z.number().min(0.1).max(1000).default(20).describe('Requests to the shop'),
  sync_interval_seconds: z
    .int()
    .min(60)
    .max(7 * 86_400)
    .nullable()
    .default(DEFAULT_SYNC_INTERVAL_SECONDS)
    .describe('How often to reconcile with the shop, where the source has credentials. Null switches that off'),
  app_name: z.string().trim().min(1).max(255).default('Cartwire').describe("Shopware: the name in the app's manifest"),
});
export type SourceOptions = z.infer<typeof sourceOptions>;

const credential = z.string().trim().min(1).max(4096);

export const shopCredentials = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('bearer'), token: credential }),
  z.strictObject({
    type: z.literal('oauth1'),
    consumer_key: credential,
    consumer_secret: credential,
    access_token: credential,
    access_token_secret: credential,
  }),
  z.strictObject({ type: z.literal('client_credentials'), client_id: credential, client_secret: credential }),
  z.strictObject({ type: z.literal('consumer_key'), consumer_key: credential, consumer_secret: credential }),
]);
export type ShopCredentials = z.infer<typeof shopCredentials>;

/** A shop that has shaken hands with us, and the secret that we issued to it. */
export interface Registration {
  shop_id: string;
  shop_url: string;
  secret: string;
}

/** What is encrypted at rest. */
export interface SourceSecrets {
  secret: string;
  credentials?: ShopCredentials;
  /** A template with `{kind}` and `{id}`. Its query may hold a token. */
  load_url?: string;
  registration?: Registration;
  /** Issued, but not yet confirmed by the shop. */
  pending_registration?: Registration;
  /** Set while the credentials are those of a registration that a new secret has ended. A handshake replaces them. */
  awaits_handshake?: boolean;
  /** When a user last changed one of the above, if ever. */
  changed_at?: string;
}

/** One shop, as services hold it. A change makes a new object, so what derives from one can sit in a WeakMap. */
export interface Source {
  id: string;
  platform: Platform;
  store_id: string;
  options: SourceOptions & {
    /** Set by version 0.1.0 on a source whose messages it queued on the topic `loads`. */
    queued?: boolean;
  };
  secrets: SourceSecrets;
  /** Why its secrets cannot be decrypted. They are then stand-ins that match nothing. */
  unreadable?: string;
  /** Whether an endpoint of one of its stores has `platform_object`. It follows the endpoints, in place. */
  platformObjectWanted?: boolean;
}

/** Every store that a source's events can reach. */
export const storesOfSource = ({ store_id, options }: Pick<Source, 'store_id' | 'options'>): string[] => [
  ...new Set([store_id, ...Object.values(options.store_map).filter((store) => store !== null)]),
];

/** What is counted for each source. */
export const SOURCE_OUTCOMES = [
  'pinged',
  'signed',
  'consumed',
  'accepted',
  'dropped',
  'rejected',
  'failed_checks',
  'failed_loads',
  'unbalanced',
] as const;
export type SourceOutcome = (typeof SOURCE_OUTCOMES)[number];

/** One message from a shop. A rejected one is kept whole up to this size. */
export const SOURCE_MESSAGE_BYTES = 2 * LIMITS.eventBytes;
