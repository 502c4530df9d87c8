import { isUnlimited, type Role, type Scope } from '#contracts';
import type { ChangeSet } from '../changes/change-set.js';
import type { PendingChange } from '../changes/pending-change.js';
import type { Person } from './oidc/person.js';

/** Besides the roles of keys: the holder of a portal link, and a key that reads one endpoint's events. */
export type CallerRole = Role | 'portal' | 'receiver';

export const ADMINS = ['admin'] as const;
export const OPERATORS = [...ADMINS, 'operator'] as const;
export const VIEWERS = [...OPERATORS, 'viewer'] as const;
export const OPERATORS_AND_PORTAL = [...OPERATORS, 'portal'] as const;
export const VIEWERS_AND_PORTAL = [...VIEWERS, 'portal'] as const;
export const EVERYONE = [...VIEWERS_AND_PORTAL, 'publisher', 'receiver'] as const;

export interface Caller {
  /** The key or the person behind the caller, or neither for the admin token. For a portal link, its maker. */
  keyId: string | null;
  person: Person | null;
  name: string;
  role: CallerRole;
  scope: Scope;
  /** The stores and the accounts that `scope` covers right now. Null means all. */
  storeIds: string[] | null;
  accountIds: string[] | null;
  /** The endpoint of a `receiver`. */
  endpointId: string | null;
  /** The end of a key, a sign-in or a portal link. */
  expiresAt: Date | null;
  /** The end of the key behind the caller. Nothing that gives access may be made to outlast it. */
  keyExpiresAt?: Date;
  /** What the caller's request asks for. A handler enters it in the record through `Changes`. */
  change?: PendingChange;
  /** Set while its changes are part of a larger one. */
  changeSet?: ChangeSet;
}

export const seesStore = ({ storeIds }: Caller, storeId: string): boolean => storeIds?.includes(storeId) ?? true;

export const seesAccount = ({ accountIds }: Caller, accountId: string): boolean =>
  accountIds?.includes(accountId) ?? true;

/** Whether all of a key's or an endpoint's scope lies inside the caller's. Only then is it the caller's to see or change. */
export function contains(caller: Caller, scope: Scope): boolean {
  if (isUnlimited(caller.scope)) return true;
  return (
    !isUnlimited(scope) &&
    (scope.store_ids ?? []).every((id) => seesStore(caller, id)) &&
    (scope.account_ids ?? []).every((id) => seesAccount(caller, id)) &&
    (scope.partner_id === null || scope.partner_id === caller.scope.partner_id)
  );
}

/** The stores that a query may read, given the one it asks for. Null means all. */
export function storesFor(caller: Caller, storeId: string | undefined): string[] | null {
  if (storeId === undefined) return caller.storeIds;
  return seesStore(caller, storeId) ? [storeId] : [];
}

export const scopeOf = ({ store_ids, account_ids, partner_id }: Scope): Scope => ({
  store_ids,
  account_ids,
  partner_id,
});
