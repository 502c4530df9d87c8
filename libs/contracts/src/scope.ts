import { z } from 'zod';

/** The id of a store, an account or a partner. */
export const tenantId = z
  .string()
  .trim()
  .regex(/^[A-Za-z0-9][\w.:-]{0,99}$/, 'must be up to 100 letters, digits, ".", "_", ":" or "-"');

/** A name of the user's own for an endpoint or a source. */
export const uid = tenantId
  .nullable()
  .default(null)
  .describe('A unique name of your own, which also works in its paths');

export const DEFAULT_STORE_ID = 'default';

/** The stores that a key or an endpoint covers: the union of the three. With all three null it is every store. */
export interface Scope {
  store_ids: string[] | null;
  account_ids: string[] | null;
  partner_id: string | null;
}

export const UNLIMITED: Scope = { store_ids: null, account_ids: null, partner_id: null };

export interface Store {
  id: string;
  name: string;
  account_id: string | null;
  /** The partner of the store's account or, for a store with no account, the partner whose own store it is. */
  partner_id: string | null;
  paused: boolean;
  notify_emails: string[];
}

export const isUnlimited = (scope: Scope): boolean => !scope.store_ids && !scope.account_ids && !scope.partner_id;

export function covers(scope: Scope, store: Pick<Store, 'id' | 'account_id' | 'partner_id'>): boolean {
  return (
    isUnlimited(scope) ||
    scope.store_ids?.includes(store.id) === true ||
    (store.account_id !== null && scope.account_ids?.includes(store.account_id) === true) ||
    (store.partner_id !== null && scope.partner_id === store.partner_id)
  );
}

export const ROLES = ['admin', 'operator', 'viewer', 'publisher'] as const;
export type Role = (typeof ROLES)[number];
