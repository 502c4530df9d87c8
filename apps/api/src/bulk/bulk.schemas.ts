import { z } from 'zod';
import { parseDeliveryId } from '#contracts';
import { deliveryFilter } from '../deliveries/deliveries.schemas.js';
import { pace } from '../jobs/jobs.schemas.js';

export const bulkRequest = deliveryFilter.extend({
  status: deliveryFilter.shape.status.describe('By default `failed`, or with `ids` any'),
  ids: z.array(z.string().refine(parseDeliveryId, 'must be the id of a delivery')).min(1).max(1000).optional(),
  per_second: pace,
});
export type BulkRequest = z.infer<typeof bulkRequest>;

export const endpointBulkRequest = bulkRequest.omit({ endpoint_id: true });
export type EndpointBulkRequest = z.infer<typeof endpointBulkRequest>;

/** These may come in the query as well as in the body. */
export const spanQuery = deliveryFilter.pick({ status: true, since: true, until: true });
export type SpanQuery = z.infer<typeof spanQuery>;

export const countView = z.object({ count: z.int(), more: z.boolean().describe('Counting stops at 10,000') });
export type CountView = z.infer<typeof countView>;
