import { hash } from 'node:crypto';

/** A shop's request to erase one of its customers. It names only ids, and receivers need it to erase their own copies. */
export const ERASURE_REQUEST_TYPE = 'customers.redact';

/** What a job of the kind `erase` looks for. */
export interface ErasureWork {
  /** The store to which `customer_id` and `order_ids` belong, and their source where that is known. */
  store_id?: string;
  source_id?: string;
  customer_id?: string;
  email?: string;
  /** Orders that are theirs, whether or not they name the customer. */
  order_ids?: string[];
  /** The further customer ids and addresses that may be followed. By default, all that the log ties to them. */
  linked?: string[];
  /** The stores whose log is read. Null means all. */
  storeIds: string[] | null;
  /** Whether it may also look at rejected records that belong to no store. */
  unplaced: boolean;
}

/** The scope of an address that was erased in every store. */
export const EVERY_STORE = '*';

/**
 * Names an erased entity without its id or address. A guess can be tested against it, so it is keyed before it is kept.
 * `scope` is a store or a source, and `key` is one of an event's links, `email/<address>`, `guest/<address>` for an
 * address that counts only on guests' orders, or what `contentKeyOf`, `mentionKeyOf` or `addressedKeyOf` gives.
 */
export const erasedDigest = (scope: string, key: string): string => hash('sha256', `${scope}\n${key}`).slice(0, 32);

/** The digests under which a key may have been remembered for a store and a source. */
export function erasedDigestsOf(key: string, storeId: string, sourceId: string | undefined): string[] {
  const digests = [erasedDigest(storeId, key)];
  if (sourceId !== undefined) digests.push(erasedDigest(sourceId, key));
  if (key.startsWith('email/')) digests.push(erasedDigest(EVERY_STORE, key));
  return digests;
}

/** The member of `data` that marks an event of an erased order. No endpoint may be given that order's latest state. */
export const ERASED_MEMBER = 'erased';
