import { z } from 'zod';
import { eventType, eventTypeDefinition, OWN_TYPE_PREFIX } from '#contracts';
import { pageQuery, time } from '../http/fields.js';

const version = z.int().min(1).max(1000);

export const newVersion = z.strictObject({
  type: eventType.refine((type) => !type.startsWith(OWN_TYPE_PREFIX), `cannot begin with "${OWN_TYPE_PREFIX}"`),
  schema_version: version.optional().describe('By default the next one'),
  ...eventTypeDefinition.shape,
});
export type NewVersion = z.infer<typeof newVersion>;

const { description, example, downgrade } = eventTypeDefinition.shape;
export const versionPatch = z.strictObject({ description: description.unwrap().optional(), example, downgrade });
export type VersionPatch = z.infer<typeof versionPatch>;

export const typeQuery = pageQuery.extend({ type: eventType.optional() });
export type TypeQuery = z.infer<typeof typeQuery>;

export const versionParams = z.object({ type: eventType, version: z.coerce.number().pipe(version) });
export type VersionParams = z.infer<typeof versionParams>;

export const eventTypeView = z
  .object({
    type: z.string(),
    schema_version: z.int(),
    ...eventTypeDefinition.shape,
    built_in: z.boolean(),
    created_at: time.nullable(),
  })
  .meta({ id: 'EventType' });
