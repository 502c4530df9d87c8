import { z } from 'zod';
import { eventTypePattern } from './event-types.js';
import { LIMITS } from './limits.js';
import { uid, type Scope } from './scope.js';
import { endpointTemplate, HTTP_METHODS } from './template.js';
import { RETRY_TIERS } from './topics.js';

export const ENDPOINT_STATUSES = ['active', 'paused', 'disabled'] as const;
export type EndpointStatus = (typeof ENDPOINT_STATUSES)[number];

const headerName = z.string().regex(/^[\w!#$%&'*+.^`|~-]{1,100}$/, 'must be an HTTP header name');

/** An endpoint's choices that are no secret. Stored options are read through this, so a new one gets its default. */
export const endpointOptions = z.object({
  uid,
  description: z.string().max(500).default(''),
  event_types: z.array(eventTypePattern).min(1).max(200).default(['*']),
  filter: z.string().max(2000).nullable().default(null).describe('A CEL expression over the envelope'),
  payload: z.enum(['published', 'thin', 'latest']).default('published'),
  platform_object: z
    .boolean()
    .default(false)
    .describe("Whether a source's events also bring the platform's own object"),
  schema_versions: z.record(eventTypePattern, z.int().min(1)).default({}).describe('The pinned version, by type'),
  withheld_fields: z.array(z.string().min(1).max(200)).max(100).default([]),
  template: endpointTemplate.nullable().default(null).describe('Makes the body, in place of the envelope'),
  method: z.enum(HTTP_METHODS).default('POST'),
  signature_scheme: z
    .enum(['standard', 'timestamped', 'split', 'body', 'svix', 'outpost', 'outpost_legacy'])
    .default('standard'),
  signature_headers: z
    .strictObject({ signature: headerName, timestamp: headerName, id: headerName, type: headerName })
    .partial()
    .default({}),
  compression: z.enum(['none', 'gzip', 'br']).default('none'),
  retry_schedule_seconds: z
    .array(
      z
        .number()
        .min(0)
        .max(7 * 2 * LIMITS.longestRetrySeconds),
    )
    .max(50)
    .default(RETRY_TIERS.map(({ seconds }) => seconds))
    .describe('The wait before each retry'),
  retry_on: z.enum(['retryable', 'any']).default('retryable'),
  timeout_ms: z.int().min(100).max(30_000).default(10_000),
  max_concurrency: z.int().min(1).max(1000).default(64),
  rate_limit_per_second: z.number().min(0.01).max(100_000).nullable().default(null),
  ordering: z.enum(['none', 'entity']).default('none'),
  ordering_on_failure: z
    .enum(['wait', 'continue'])
    .default('wait')
    .describe("What an entity's later events do when one is dead-lettered"),
  batch: z
    .strictObject({
      max_events: z.int().min(1).max(1000).default(100),
      max_bytes: z
        .int()
        .min(1024)
        .max(5 * LIMITS.eventBytes)
        .default(LIMITS.eventBytes),
      max_wait_ms: z.int().min(0).max(10_000).default(500),
    })
    .nullable()
    .default(null),
  notify_emails: z.array(z.email()).max(20).default([]),
});
export type EndpointOptions = z.infer<typeof endpointOptions>;

// White space around a credential comes from pasting it.
const basicPart = z.string().trim().max(4096);
const credential = basicPart.min(1);
const pem = z.string().trim().min(1).max(32_768);

export const endpointAuth = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('basic'), username: basicPart, password: basicPart }),
  z.strictObject({ type: z.literal('bearer'), token: credential }),
  z.strictObject({
    type: z.literal('oauth2'),
    token_url: credential,
    client_id: credential,
    client_secret: credential,
    scope: credential.optional(),
    audience: credential.optional(),
    client_auth: z.enum(['basic', 'body']).default('basic'),
  }),
  z.strictObject({
    type: z.literal('aws'),
    access_key_id: credential,
    secret_access_key: credential,
    session_token: credential.optional(),
  }),
  z.strictObject({ type: z.literal('ssh_key'), username: credential, private_key: pem }),
]);
export type EndpointAuth = z.infer<typeof endpointAuth>;

export const endpointTls = z.strictObject({ ca: pem, certificate: pem, key: pem }).partial();
export type EndpointTls = z.infer<typeof endpointTls>;

/** What is encrypted at rest. */
export interface EndpointSecrets {
  /** The address as it is dialled: with its query, without a user or password. */
  url: string;
  /** `whsec_…` or any text for HMAC, `whsk_…` for ed25519. */
  secret: string;
  /** Rotated secrets that go on signing beside the current one until a time, in milliseconds. */
  previous: { secret: string; until: number }[];
  headers: Record<string, string>;
  auth: EndpointAuth | null;
  tls: EndpointTls | null;
  /** When one of the above was last changed, if ever. */
  changed_at?: string;
}

/** An endpoint as services hold it. A change makes a new object, so what derives from one can sit in a WeakMap. */
export interface Endpoint extends EndpointOptions, Scope {
  id: string;
  /** The address as it may be shown and logged. */
  url: string;
  status: EndpointStatus;
  secrets: EndpointSecrets;
  /** Why its secrets cannot be decrypted. They are then empty, and nothing may be sent. */
  unreadable?: string;
  created_at: Date;
  /** When it was made or last enabled. Failures before this time no longer count. */
  enabled_at: Date;
  deleted_at: Date | null;
  /** The version of the settings in which it last changed. */
  version?: number;
  /** The delivery of an event that was accepted by this time, in milliseconds, may have been replayed or discarded. */
  withdrawn_through?: number;
}
