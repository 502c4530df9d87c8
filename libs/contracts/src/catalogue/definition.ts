import { z } from 'zod';

const path = z.string().min(1).max(200).describe('Such as `data.object.total`');

const downgradeStep = z.discriminatedUnion('op', [
  z.strictObject({ op: z.literal('remove'), path }),
  z.strictObject({ op: z.literal('rename'), path, to: z.string().min(1).max(200).describe('The older name') }),
  z.strictObject({
    op: z.literal('set'),
    path,
    expression: z.string().min(1).max(2000).describe('CEL over the newer envelope'),
  }),
]);
export type DowngradeStep = z.infer<typeof downgradeStep>;

export const eventTypeDefinition = z.object({
  description: z.string().max(2000).default(''),
  schema: z.record(z.string(), z.unknown()).describe("A JSON Schema of the event's `data`"),
  example: z.unknown().optional().describe('A `data` that fits the schema'),
  downgrade: z
    .array(downgradeStep)
    .max(100)
    .optional()
    .describe('The steps that turn this version into the one before it. Needed from version 2 on.'),
});
export type EventTypeDefinition = z.infer<typeof eventTypeDefinition>;

/** One version of one type. */
export interface CatalogueEntry extends EventTypeDefinition {
  type: string;
  schema_version: number;
  built_in: boolean;
  /** Null for a built-in one. */
  created_at: string | null;
}
