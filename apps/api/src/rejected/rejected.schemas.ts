import { z } from 'zod';
import { tenantId } from '#contracts';
import { anyCase, choice, identifier, pageQuery, time, timeInput } from '../http/fields.js';
import { pace } from '../jobs/jobs.schemas.js';

const STATUSES = ['open', 'resubmitted', 'dismissed', 'erased'] as const;

export const rejectedFilter = z
  .strictObject({
    code: anyCase(identifier),
    store_id: identifier.describe('The store that the record named, which need not exist'),
    source_id: identifier,
    since: timeInput,
    until: timeInput,
  })
  .partial();
export type RejectedFilter = z.infer<typeof rejectedFilter>;

export const rejectedQuery = rejectedFilter.extend({ status: choice(STATUSES).optional(), ...pageQuery.shape });
export type RejectedQuery = z.infer<typeof rejectedQuery>;

export const rejectedCount = z.object({
  open: z.int().describe('A dismissal with these filters takes them'),
  resubmittable: z.int().describe('Those of them that a resubmission takes'),
});
export type RejectedCount = z.infer<typeof rejectedCount>;

const to_store_id = tenantId.optional().describe('Takes the place of the unknown store that the record named');

export const resubmission = z.strictObject({
  to_store_id,
  value: z
    .string()
    .optional()
    .describe('Mended JSON, which ingest reads in place of the record. Needs an unlimited key'),
});
export type Resubmission = z.infer<typeof resubmission>;

export const bulkDismissal = rejectedFilter.extend({
  ids: z.array(identifier).min(1).max(1000).optional(),
  per_second: pace,
});
export type BulkDismissal = z.infer<typeof bulkDismissal>;

export const bulkResubmission = bulkDismissal.extend({
  to_store_id,
  store_map: z.record(identifier, tenantId).optional().describe('The right store for each of several unknown ones'),
});
export type BulkResubmission = z.infer<typeof bulkResubmission>;

const rejectedShown = z.object({
  id: z.string(),
  status: z.enum(STATUSES),
  rejected_at: time,
  resubmitted_at: time.nullable(),
  dismissed_at: time.nullable(),
  outcome: z
    .enum(['accepted', 'rejected'])
    .nullable()
    .describe('What ingest made of it again. Null until that is known'),
  successor_id: z.string().nullable().describe('The record that it became, if it was rejected again'),
  code: z.string(),
  reason: z.string(),
  origin: z.object({ topic: z.string(), partition: z.int(), offset: z.int() }).nullable(),
  source_id: z.string().nullable(),
  store_id: z.string().nullable(),
  bytes: z.int(),
  truncated: z.boolean(),
  resubmittable: z.boolean(),
});

export const rejectedView = rejectedShown.meta({ id: 'Rejected' });
export type RejectedView = z.infer<typeof rejectedView>;

export const rejectedDetail = rejectedShown
  .extend({
    headers: z.record(z.string(), z.string()),
    value: z
      .string()
      .nullable()
      .describe('As UTF-8. Null for a viewer, like `value_base64`: input of unknown shape cannot be masked'),
    value_base64: z.string().nullable(),
  })
  .meta({ id: 'RejectedDetail' });
export type RejectedDetail = z.infer<typeof rejectedDetail>;
