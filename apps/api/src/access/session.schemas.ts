import { z } from 'zod';
import { scopeFields, time } from '../http/fields.js';
import { EVERYONE } from './caller.js';

export const sessionView = z
  .object({
    key_id: z.string().nullable().describe('Null for the admin token'),
    name: z.string(),
    role: z.enum(EVERYONE),
    ...scopeFields,
    endpoint_id: z.string().nullable(),
    expires_at: time.nullable(),
  })
  .meta({ id: 'Session' });
export type SessionView = z.infer<typeof sessionView>;
