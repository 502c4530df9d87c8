import { z } from 'zod';

const endpoint = z.object({ id: z.string(), url: z.string(), description: z.string() });

/** The `data` of the events that Cartwire publishes about itself. */
export const NOTICE_DATA = {
  'cartwire.endpoint.disabled': z
    .object({ object: endpoint, reason: z.enum(['gone', 'failing']) })
    .describe('An endpoint answered 410 or did nothing but fail, and was disabled. Its deliveries are held.'),
  'cartwire.dlq.growing': z
    .object({ object: endpoint, dead_lettered: z.int().describe('Within the last hour') })
    .describe("Many of an endpoint's deliveries went to the dead-letter queue within an hour."),
};
export type NoticeType = keyof typeof NOTICE_DATA;

/** The `store_id` of a notice about an endpoint that is not one store's alone. No store can have this id. */
export const SEVERAL_STORES = '*';
