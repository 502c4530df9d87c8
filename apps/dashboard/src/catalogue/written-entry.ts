import { useQuery } from '@tanstack/react-query';
import { api } from '../api/client.js';
import type { CatalogueEntry } from '../api/types.js';
import { memberOf } from '../parts/json-tokens.js';

/** A version with its schema and its example as JSON text, since parsing would change `19.90` and 64-bit ids. */
export type WrittenEntry = Omit<CatalogueEntry, 'schema' | 'example'> & { schema: string; example: string | undefined };

async function readEntry(type: string, version: string): Promise<WrittenEntry> {
  const text = await api.text('/v1/event-types/{type}/versions/{version}', { type, version });
  const entry = JSON.parse(text) as CatalogueEntry;
  return { ...entry, schema: memberOf(text, 'schema')!, example: memberOf(text, 'example') };
}

export const useWrittenEntry = (type: string, version: string) =>
  useQuery({
    queryKey: ['written entry', type, version],
    queryFn: () => readEntry(type, version),
    refetchInterval: false,
  });
