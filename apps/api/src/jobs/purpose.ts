import { seesStore, type Caller } from '../access/caller.js';
import { MASK } from '../http/masks.js';
import { jobPurpose, type JobPurpose } from './jobs.schemas.js';

type Request = { ids?: string[]; entity_id?: string; store_id?: string } & Record<string, unknown>;

/** What a job shows of its request. Addresses are masked, since other staff read it and no erasure reaches it. */
export function purposeOf(caller: Caller, { ids, entity_id, store_id, ...filters }: Request): JobPurpose {
  const kept = {
    ...filters,
    selected: ids && new Set(ids).size,
    entity_id: entity_id?.includes('@') ? MASK : entity_id,
    store_id: store_id && (seesStore(caller, store_id) ? store_id : MASK),
  };
  return jobPurpose.parse(JSON.parse(JSON.stringify(kept)));
}
