import { z } from 'zod';
import { eventType, eventTypeDefinition, OWN_TYPE_PREFIX } from '#contracts';
import { expectedInput } from '../http/expected.js';
import { pageQuery, time } from '../http/fields.js';

const version = z.int().min(1).max(1000);

export const newVersion = z.strictObject({
  type: eventType.refine((type) => !type.startsWith(OWN_TYPE_PREFIX), `cannot begin with "${OWN_TYPE_PREFIX}"`),
  schema_version: version.optional().describe('By default the next one'),
  replace_built_in: z
    .boolean()
    .optional()
    .describe('With `schema_version: 1`, puts your own shape in the place of a built-in type and all its versions'),
  ...eventTypeDefinition.shape,
});
export type NewVersion = z.infer<typeof newVersion>;

const { description, schema, example, downgrade } = eventTypeDefinition.shape;
export const versionPatch = z.strictObject({
  description: description.unwrap().optional(),
  example,
  downgrade,
  expected: expectedInput,
});
export type VersionPatch = z.infer<typeof versionPatch>;

export const typeQuery = pageQuery.extend({ type: eventType.optional() });
export type TypeQuery = z.infer<typeof typeQuery>;

export const versionParams = z.object({ type: eventType, version: z.coerce.number().pipe(version) });
export type VersionParams = z.infer<typeof versionParams>;

/** A reply holds it as the text that was posted, and not as a record. */
const writtenSchema: z.ZodType<object> = schema;

export const eventTypeView = z
  .object({
    type: z.string(),
    schema_version: z.int(),
    ...eventTypeDefinition.shape,
    schema: writtenSchema,
    built_in: z.boolean(),
    created_at: time.nullable(),
  })
  .meta({ id: 'EventType' });
export type EventTypeView = z.infer<typeof eventTypeView>;
