import { z } from 'zod';

/** In the order in which they are applied: each may name those before it. */
export const SECTIONS = ['accounts', 'stores', 'types', 'sources', 'endpoints'] as const;
export type Section = (typeof SECTIONS)[number];

const configuration = z
  .record(z.string(), z.unknown())
  .describe(`The lists ${SECTIONS.join(', ')}. An entry has the fields of the POST that makes such a thing`);

const path = z.array(z.union([z.string(), z.int()]));

export const configurationView = z.object({
  configuration,
  secrets: z.array(path).describe('The path of each value in `configuration` that is, or holds, a mask'),
});
export type ConfigurationView = z.infer<typeof configurationView>;

export const applyRequest = z.strictObject({
  configuration,
  dry_run: z.boolean().default(false).describe('Checks everything and gives the difference, but changes nothing'),
  delete: z.boolean().default(false).describe('Deletes the endpoints, sources and types that their list lacks'),
});
export type ApplyRequest = z.infer<typeof applyRequest>;

const thing = z.object({
  kind: z.enum(SECTIONS),
  name: z.string().describe('Its `uid`, its `id`, or for a type `<type>@<schema_version>`'),
  id: z.string().nullable().describe('Null for what a dry run would make'),
});

const fieldChange = z.object({
  path,
  from: z.string().nullable().describe('JSON text with secrets masked, or null if there was no value'),
  to: z.string().nullable(),
});
export type FieldChange = z.infer<typeof fieldChange>;

const thingChange = thing.extend({
  action: z.enum(['create', 'update', 'delete']),
  index: z.int().nullable().describe('The place of its entry in the list'),
  fields: z.array(fieldChange),
});
export type ThingChange = z.infer<typeof thingChange>;

export const applyView = z
  .object({
    dry_run: z.boolean(),
    changes: z.array(thingChange),
    unchanged: z.int(),
    unlisted: z.array(thing).describe('What `delete` would delete'),
  })
  .meta({ id: 'AppliedConfiguration' });
export type ApplyView = z.infer<typeof applyView>;
