import { z } from 'zod';
import { eventTypePattern, tenantId } from '#contracts';
import { deliveryView } from '../deliveries/deliveries.schemas.js';
import { choice, identifier, pageOf, pageQuery, time, timeInput } from '../http/fields.js';

export const payloadQuery = z.strictObject({
  payload: choice(['published', 'latest']).default('published').describe('`latest` loads `data.object` from the shop'),
});
export type PayloadQuery = z.infer<typeof payloadQuery>;

export const eventQuery = pageQuery.extend({
  ...payloadQuery.shape,
  order: choice(['asc', 'desc'])
    .default('asc')
    .describe('`asc` is the feed, in the order of logging; `desc` is newest first'),
  q: identifier
    .optional()
    .describe('An order number, email, surname, SKU, tracking number or id: whole, in any case, with or without `#`'),
  created_after: timeInput.optional(),
  created_before: timeInput.optional(),
  type: eventTypePattern.optional(),
  store_id: tenantId.optional(),
  account_id: tenantId.optional(),
  entity_id: identifier.optional(),
  source_id: identifier.optional(),
  endpoint_id: identifier.optional().describe('Only the events that have a delivery to this endpoint'),
});
export type EventQuery = z.infer<typeof eventQuery>;

const eventShown = z.object({
  id: z.string(),
  type: z.string(),
  schema_version: z.int(),
  store_id: z.string(),
  account_id: z.string().optional(),
  created_at: time,
  accepted_at: time,
  entity_id: z.string(),
  order_number: z.string().optional().describe('Of an event about an order: the number that the customer knows'),
  erased_at: time.optional().describe('Set once its data has been erased'),
  error: z.string().optional().describe("Why `data` is null: it cannot be put into the version of the key's endpoint"),
  data: z.unknown().describe('Byte for byte as published'),
});

export const eventView = eventShown.meta({ id: 'Event' });
export type EventView = z.infer<typeof eventView>;

export const eventPage = pageOf(eventView).extend({
  next_cursor: z
    .string()
    .nullable()
    .describe('With `order=asc`, null only on an empty page: then keep the cursor you have'),
  has_more: z.boolean(),
  indexing: z.literal(true).optional().describe('Set if `q` left out the newest events, which are not indexed yet'),
  tail_cursor: z
    .string()
    .describe(
      'Where a follower goes on with `order=asc`: after this page or, from `order=desc`, after all that is logged',
    ),
});
export type EventPage = z.infer<typeof eventPage>;

const storyEvent = eventShown.extend({ deliveries: z.array(deliveryView) }).meta({ id: 'StoryEvent' });
export type StoryEvent = z.infer<typeof storyEvent>;

export const storyPage = pageOf(storyEvent).extend({
  partial: z.literal(true).optional().describe('Set if the search stopped early, so that events may be missing'),
});
export type StoryPage = z.infer<typeof storyPage>;

export const eventDetail = eventShown
  .extend({
    body: z.string().describe('The envelope as text, for a client whose JSON parser would round its numbers'),
    masked: z.boolean(),
    source_id: z.string().nullable(),
    trace_id: z.string(),
    trace_url: z.string().nullable(),
  })
  .meta({ id: 'EventDetail' });
export type EventDetail = z.infer<typeof eventDetail>;

export const matchView = z
  .object({
    endpoint_id: z.string(),
    url: z.string(),
    matched: z.boolean(),
    reason: z.string().nullable().describe('Why not, judged by the settings of today'),
  })
  .meta({ id: 'Match' });
export type MatchView = z.infer<typeof matchView>;
