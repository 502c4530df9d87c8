import { z } from 'zod';
import {
  HEALTH_STATUSES,
  sourceProblem,
  PLATFORMS,
  shopCredentials,
  SOURCE_OUTCOMES,
  sourceOptions,
  tenantId,
  type SourceOptions,
} from '#contracts';
import { SYNCED_KINDS } from '#shops';
import { expectedInput } from '../http/expected.js';
import { choice, pageQuery, several, time, timeInput } from '../http/fields.js';

/** The options without their defaults, which would undo what a change does not mention. */
const optionChanges = Object.fromEntries(
  Object.entries(sourceOptions.shape).map(([name, schema]) => [
    name,
    schema.unwrap().optional().meta({ description: schema.description }),
  ]),
) as unknown as { [Name in keyof SourceOptions]: z.ZodOptional<z.ZodType<SourceOptions[Name]>> };

const sourceFields = z.strictObject({
  ...optionChanges,
  store_id: tenantId.optional().describe('The store of all that `store_map` does not place'),
  secret: z
    .string()
    .trim()
    .min(1)
    .max(4096)
    .optional()
    .describe('What the shop signs with. For Shopware, the app secret'),
  credentials: shopCredentials.nullable().optional().describe("For the shop's API"),
  load_url: z
    .string()
    .trim()
    .nullable()
    .optional()
    .describe('Loads thin messages from here in place of the API: a URL with `{id}`, and perhaps `{kind}`'),
});

export const sourceChange = sourceFields.extend({ expected: expectedInput });
export type SourceChange = z.infer<typeof sourceChange>;

export const newSource = sourceFields.extend({ platform: choice(PLATFORMS) });
export type NewSource = z.infer<typeof newSource>;

export const sourceQuery = pageQuery.extend({
  store_id: tenantId.optional(),
  uid: tenantId.optional(),
  api_url: z
    .string()
    .max(2048)
    .optional()
    .describe('Those of one shop. The scheme, letter case, a final slash and the path of its API do not count'),
});
export type SourceQuery = z.infer<typeof sourceQuery>;

const counter = z.object({ count: z.int(), last_at: time.nullable(), last_reason: z.string().nullable() });

export const sourceHealth = z
  .object({
    status: z.enum(HEALTH_STATUSES),
    problems: z.array(sourceProblem).describe('The worst first'),
    checked_at: time.nullable().describe('When the shop was last checked'),
  })
  .meta({ id: 'SourceHealth' });
export type SourceHealthView = z.infer<typeof sourceHealth>;

export const sourceView = z
  .object({
    id: z.string(),
    platform: z.enum(PLATFORMS),
    store_id: z.string(),
    ...sourceOptions.shape,
    url: z.string().describe('Where the shop posts. Only a path unless `ingest_url` or `CARTWIRE_INGEST_URL` is set'),
    inbox_topic: z.string().nullable(),
    load_url: z.string().nullable().describe('With the values of its query masked'),
    credentials_type: z.string().nullable(),
    registered_shop_url: z.string().nullable().describe('Shopware: the shop that has completed the handshake'),
    secrets_changed_at: time.nullable().describe('When a user last changed its secret, credentials or load URL'),
    secrets_error: z
      .string()
      .nullable()
      .describe('Why its stored secrets cannot be decrypted. Its work waits meanwhile'),
    can_sync: z.boolean(),
    health: sourceHealth,
    activity: z.record(z.enum(SOURCE_OUTCOMES), counter),
    secret: z.string().optional().describe('Shown once, when the source is made'),
    created_at: time,
  })
  .meta({ id: 'Source' });
export type SourceView = z.infer<typeof sourceView>;

export const missingPermissions = z.array(
  z.object({ name: z.string().describe('As the shop calls it'), needed_for: z.string() }),
);

export const connectionView = z
  .object({
    ok: z.boolean(),
    latency_ms: z.int(),
    error: z.string().nullable(),
    missing_permissions: missingPermissions,
  })
  .meta({ id: 'SourceConnection' });
export type ConnectionView = z.infer<typeof connectionView>;

export const newSync = z.strictObject({
  since: timeInput.describe('Entities changed at or after this time are checked'),
  kinds: several(choice(SYNCED_KINDS)).default([...SYNCED_KINDS]),
});
export type NewSync = z.infer<typeof newSync>;

export const syncParams = z.object({ id: z.string(), sync_id: z.string() });
export type SyncParams = z.infer<typeof syncParams>;

export const syncView = z
  .object({
    id: z.string(),
    source_id: z.string(),
    scheduled: z.boolean().describe('Whether Cartwire started it by itself'),
    gap: z.boolean().describe('Whether it catches up on a time when webhooks were off'),
    since: time,
    kinds: z.array(z.enum(SYNCED_KINDS)),
    status: z.enum(['running', 'done', 'failed', 'cancelled']),
    kind: z.enum(SYNCED_KINDS).nullable().describe('The kind under way'),
    remaining: z.int().nullable().describe('Entities of that kind still to check, where the shop says'),
    checked: z.int(),
    published: z.int().describe('Events that had not been told'),
    missed: z.int().describe('Those of them that a webhook should have brought. Only counted where `scheduled`'),
    skipped: z.int().describe('Entities that could not be read, or whose store view is not in `store_map`'),
    error: z.string().nullable().describe('Why it failed, or why the last entity was skipped'),
    stalled_reason: z
      .string()
      .nullable()
      .describe('What a running sync has been waiting for, if for more than a few seconds'),
    started_at: time,
    finished_at: time.nullable(),
  })
  .meta({ id: 'SourceSync' });
export type SyncView = z.infer<typeof syncView>;
