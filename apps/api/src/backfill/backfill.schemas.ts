import { z } from 'zod';
import { eventTypePattern, tenantId } from '#contracts';
import { timeInput } from '../http/fields.js';
import { pace } from '../jobs/jobs.schemas.js';

export const backfillRequest = z.strictObject({
  since: timeInput.optional().describe('Events that were accepted from this time on. By default all in the log'),
  until: timeInput.optional().describe('Events that were accepted before this time. By default now'),
  type: eventTypePattern.optional().describe("Only those of the endpoint's types that match this too"),
  store_id: tenantId.optional().describe("Only this one of the endpoint's stores"),
  include_overtaken: z
    .boolean()
    .default(false)
    .describe('Sends an ordered endpoint also the events that are older than one which it has got of their entity'),
  dry_run: z.boolean().default(false).describe('The job only counts'),
  per_second: pace,
});
export type BackfillRequest = z.infer<typeof backfillRequest>;
