import { useEndpoints, useStoreIds, useTypePatterns } from '../api/lookups.js';
import { nameOf } from '../endpoints/endpoint-name.js';
import { ChoiceFilter, TextFilter, type Bound } from './filters.js';

/** The filters that events and deliveries have in common. */
export function LogFilters({ bind }: { bind: (name: 'type' | 'endpoint_id' | 'store_id') => Bound }) {
  const endpoints = Object.fromEntries(useEndpoints().map((endpoint) => [endpoint.id, nameOf(endpoint)]));
  return (
    <>
      <TextFilter label="Event type" suggestions={useTypePatterns()} {...bind('type')} />
      <ChoiceFilter label="Endpoint" labels={endpoints} optional w={210} {...bind('endpoint_id')} />
      <TextFilter label="Store" suggestions={useStoreIds()} w={130} {...bind('store_id')} />
    </>
  );
}
