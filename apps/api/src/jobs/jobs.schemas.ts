import { z } from 'zod';
import { choice, identifier, pageQuery, time } from '../http/fields.js';

const KINDS = ['replay', 'discard', 'resubmit', 'dismiss', 'erase', 'backfill'] as const;
const STATUSES = ['running', 'done', 'cancelled'] as const;

export const FASTEST_PACE = 10_000;

export const pace = z.int().min(1).max(FASTEST_PACE).default(1000).describe('How many the job takes up in a second');

export const jobQuery = pageQuery.extend({ status: choice(STATUSES).optional(), endpoint_id: identifier.optional() });
export type JobQuery = z.infer<typeof jobQuery>;

export const jobPurpose = z
  .object({
    selected: z.int().describe('How many ids it was given'),
    reason: z.literal('endpoint_deleted'),
    status: z.array(z.string()),
    endpoint_id: z.string(),
    event_id: z.string(),
    entity_id: z.string(),
    type: z.string(),
    store_id: z.string(),
    source_id: z.string(),
    code: z.string(),
    status_code: z.int(),
    since: time,
    until: time,
    failed_since: time,
    failed_until: time,
    dry_run: z.boolean(),
    include_overtaken: z.boolean(),
    to_store_id: z.string(),
    store_map: z.record(z.string(), z.string()),
  })
  .partial();
export type JobPurpose = z.infer<typeof jobPurpose>;

export const jobView = z
  .object({
    id: z.string(),
    kind: z.enum(KINDS),
    status: z.enum(STATUSES),
    actor: z.string(),
    endpoint_id: z.string().nullable(),
    purpose: jobPurpose.describe('The filters that it was given. Empty for an erasure'),
    total: z.int().describe('How many there were to look at when it began'),
    processed: z.int(),
    affected: z.int().describe('How many of the processed it changed, or in a dry run would change'),
    rejected_again: z.int().describe('How many of the resubmitted records ingest has rejected again'),
    overtaken: z
      .int()
      .describe("How many of a backfill's events are older than one that the ordered endpoint has got of their entity"),
    per_second: z.int(),
    error: z.string().nullable().describe('Why its last chunk failed. It goes on trying'),
    created_at: time,
    finished_at: time.nullable(),
  })
  .meta({ id: 'Job' });
export type JobView = z.infer<typeof jobView>;
export type JobKind = JobView['kind'];
