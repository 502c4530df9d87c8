// What pickers offer, and the names that lists show in place of ids.
import { useGet } from './queries.js';
import type { AccountView, CatalogueEntry, EndpointView, InstallationView, Page, StoreView } from './types.js';

const useAll = <Item>(path: string, enabled = true): Item[] =>
  useGet<Page<Item>>(path, { limit: 1000 }, { enabled, every: () => 60_000 }).data?.data ?? [];

export const useEndpoints = () => useAll<EndpointView>('/endpoints');

export const useStoreIds = () => useAll<StoreView>('/stores').map(({ id }) => id);

export const useAccountIds = () => useAll<AccountView>('/accounts').map(({ id }) => id);

export const useCatalogue = () => useAll<CatalogueEntry>('/event-types');

/** Every known type, and a pattern for each kind. */
export function useTypePatterns(): string[] {
  const types = useCatalogue().map(({ type }) => type);
  return [...new Set([...types.map((type) => `${type.split('.')[0]}.*`), ...types])].sort();
}

export const useInstallation = () => useGet<InstallationView>('/installation');
