import { z } from 'zod';
import { endpointTemplate, eventType, HTTP_METHODS } from '#contracts';
import { endpointPatch } from '../endpoints/endpoints.schemas.js';
import { identifier } from '../http/fields.js';

export const bodyPreviewRequest = endpointPatch
  .pick({
    template: true,
    method: true,
    payload: true,
    platform_object: true,
    schema_versions: true,
    withheld_fields: true,
  })
  .extend({
    event_id: identifier.optional().describe('A logged event'),
    type: eventType.default('order.placed').describe("Without `event_id`, the catalogue's example of this is taken"),
  })
  .describe("Settings that are given stand in for the endpoint's, and are not saved");
export type BodyPreviewRequest = z.infer<typeof bodyPreviewRequest>;

export const bodyPreview = z
  .object({
    method: z.enum(HTTP_METHODS),
    content_type: z.string(),
    body: z.string().nullable().describe('Before compression, and without the frame of a batch'),
    error: z
      .string()
      .nullable()
      .describe('Why the delivery would be held. `body` is then null, or the malformed result'),
  })
  .meta({ id: 'BodyPreview' });
export type BodyPreview = z.infer<typeof bodyPreview>;

export const starterList = z.object({
  data: z.array(z.object({ id: z.string(), name: z.string(), template: endpointTemplate })),
});
