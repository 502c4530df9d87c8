// What pickers offer, and the names that lists show in place of ids.
import type { Item, ListPath } from '#client';
import { useGet } from './queries.js';

const useAll = <P extends ListPath>(path: P) =>
  (useGet<ListPath>(path, { limit: 1000 }, { every: () => 60_000 }).data?.data ?? []) as Item<P>[];

export const useEndpoints = () => useAll('/v1/endpoints');

export const useStoreIds = () => useAll('/v1/stores').map(({ id }) => id);

export const useAccountIds = () => useAll('/v1/accounts').map(({ id }) => id);

export const useCatalogue = () => useAll('/v1/event-types');

/** Every known type, and a pattern for each kind. */
export function useTypePatterns(): string[] {
  const types = useCatalogue().map(({ type }) => type);
  return [...new Set([...types.map((type) => `${type.split('.')[0]}.*`), ...types])].sort();
}

export const useInstallation = () => useGet('/v1/installation');
