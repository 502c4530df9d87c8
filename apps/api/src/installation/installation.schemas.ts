import { z } from 'zod';

export const installationPatch = z.strictObject({ paused: z.boolean().describe('Holds every delivery') });
export type InstallationPatch = z.infer<typeof installationPatch>;

export const installationView = z
  .object({
    version: z.string(),
    paused: z.boolean(),
    ingest_url: z.string().describe('Where shops publish'),
    retention_days: z.int(),
    kafka_retention_days: z.number(),
  })
  .meta({ id: 'Installation' });
export type InstallationView = z.infer<typeof installationView>;

export const resealView = z.object({
  resealed: z.int().describe('How many rows were under an old key. At 0, the old keys can go'),
});
export type ResealView = z.infer<typeof resealView>;
