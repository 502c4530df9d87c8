import { z } from 'zod';
import { tenantId } from '#contracts';
import { identifier } from '../http/fields.js';

export const erasureRequest = z
  .strictObject({
    store_id: tenantId.optional().describe('By default every store of your key. Needed with `customer_id`'),
    customer_id: z
      .union([identifier, z.int()])
      .transform(String)
      .refine((id) => id !== '0', 'is the id that shops give every guest; name a guest by email')
      .optional(),
    email: identifier.regex(/^[^\s@]+@[^\s@]+$/, 'must be an email address').optional(),
  })
  .refine(({ customer_id, email }) => customer_id ?? email, { path: ['email'], error: 'or customer_id must be given' })
  .refine(({ customer_id, store_id }) => !customer_id || store_id, {
    path: ['store_id'],
    error: 'must be given with customer_id, since another store has another customer under that id',
  });
export type ErasureRequest = z.infer<typeof erasureRequest>;
