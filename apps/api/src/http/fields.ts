// The building blocks of the API's schemas.
import { z } from 'zod';
import { parseTime, tenantId, TIME_HINT } from '#contracts';
import { periodStart } from './period.js';

const folded = (value: unknown) => (typeof value === 'string' ? value.trim().toLowerCase() : value);

export const anyCase = <Schema extends z.ZodType>(schema: Schema) => z.preprocess(folded, schema);

/** A choice among words in capitals, such as HTTP's methods. */
export const inCapitals = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((value) => (typeof value === 'string' ? value.trim().toUpperCase() : value), schema);

export const choice = <const Values extends readonly string[]>(values: Values) => anyCase(z.enum(values));

/** One value or several: an array, a repeated parameter, or text with commas. */
export const several = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((value) => (typeof value === 'string' ? value.split(',') : value), z.array(schema).min(1).max(100));

export const flag = z.stringbool();

export const timeInput = z
  .union([z.string(), z.number()])
  .transform((given, context) => {
    // The "+" of an offset arrives as a space when a query was not escaped.
    const time =
      periodStart(String(given)) ?? parseTime(String(given).replace(/(?<=:\d\d(?:\.\d+)?) (?=\d\d:?\d\d$)/, '+'));
    if (!time) context.addIssue({ code: 'custom', message: TIME_HINT });
    return time ?? z.NEVER;
  })
  .describe('ISO 8601, RFC 2822, Unix time, or a time ago such as `-1h`');

export const time = z.string().meta({ format: 'date-time' });

export const identifier = z.string().trim().min(1).max(255);

export const displayName = z.string().trim().min(1).max(200);

export const scopeInput = {
  store_ids: z.array(tenantId).min(1).max(1000).nullable().optional(),
  account_ids: z.array(tenantId).min(1).max(1000).nullable().optional(),
  partner_id: tenantId
    .nullable()
    .optional()
    .describe("Covers the partner's accounts, later ones too, and its own stores"),
};

export const scopeFields = {
  store_ids: z.array(z.string()).nullable(),
  account_ids: z.array(z.string()).nullable(),
  partner_id: z.string().nullable(),
};

export const pageQuery = z.strictObject({
  limit: z.coerce.number().int().min(1).max(1000).default(50),
  cursor: z.string().max(1000).optional().describe('The `next_cursor` of the page before, under the same filters'),
});
export type PageQuery = z.infer<typeof pageQuery>;

export interface Page<Item> {
  data: Item[];
  next_cursor: string | null;
}

export const pageOf = <Item extends z.ZodType>(item: Item) =>
  z.object({ data: z.array(item), next_cursor: z.string().nullable() });
