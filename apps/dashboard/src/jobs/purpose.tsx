import { useEndpoints } from '../api/lookups.js';
import type { JobPurpose, JobView } from '../api/types.js';
import { nameOf } from '../endpoints/endpoint-name.js';
import { localTime } from '../parts/time.js';
import { capitalised, digits } from '../parts/words.js';

function conditionsOf(purpose: JobPurpose, endpoint: string | undefined): (string | false | undefined)[] {
  const named = (label: string, value: string | undefined) => value && `${label} ${value}`;
  const timed = (label: string, at: string | undefined) => at && `${label} ${localTime(at)}`;
  const { selected, status, status_code, store_map = {} } = purpose;
  return [
    purpose.dry_run && 'a dry run',
    selected === undefined ? status?.join(' or ') : `${digits(selected)} selected`,
    named(purpose.reason ? 'all of the deleted endpoint' : 'to', endpoint),
    purpose.type,
    named('event', purpose.event_id),
    named('entity', purpose.entity_id),
    named('store', purpose.store_id),
    named('source', purpose.source_id),
    purpose.code,
    status_code !== undefined && `answered ${status_code || 'never'}`,
    timed('since', purpose.since),
    timed('until', purpose.until),
    timed('failed since', purpose.failed_since),
    timed('failed before', purpose.failed_until),
    named('into store', purpose.to_store_id),
    ...Object.entries(store_map).map(([from, to]) => `${from} into store ${to}`),
  ];
}

/** What a job was asked to take up. */
export function Purpose({ job: { kind, purpose, endpoint_id } }: { job: JobView }) {
  const endpoint = useEndpoints().find(({ id }) => id === endpoint_id);
  if (kind === 'erase') return "One customer's data. Who it was is not kept";
  const conditions = conditionsOf(purpose, endpoint ? nameOf(endpoint) : (endpoint_id ?? undefined));
  return conditions.filter(Boolean).join(', ').replace(/^./, capitalised);
}
