import { z } from 'zod';
import { choice, identifier, pageQuery, time } from '../http/fields.js';

const KINDS = ['replay', 'discard', 'resubmit', 'erase'] as const;
const STATUSES = ['running', 'done', 'cancelled'] as const;

export const FASTEST_PACE = 10_000;

export const pace = z.int().min(1).max(FASTEST_PACE).default(1000).describe('How many the job takes up in a second');

export const jobQuery = pageQuery.extend({ status: choice(STATUSES).optional(), endpoint_id: identifier.optional() });
export type JobQuery = z.infer<typeof jobQuery>;

export const jobView = z
  .object({
    id: z.string(),
    kind: z.enum(KINDS),
    status: z.enum(STATUSES),
    actor: z.string(),
    endpoint_id: z.string().nullable(),
    total: z.int().describe('How many there were to look at when it began'),
    processed: z.int(),
    affected: z.int().describe('How many of the processed it changed'),
    per_second: z.int(),
    error: z.string().nullable().describe('Why its last step failed. It goes on trying'),
    created_at: time,
    finished_at: time.nullable(),
  })
  .meta({ id: 'Job' });
export type JobView = z.infer<typeof jobView>;
export type JobKind = JobView['kind'];
