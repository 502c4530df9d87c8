import { createContext, use } from 'react';
import type { SessionView } from '../api/types.js';

export const SessionContext = createContext<SessionView | null>(null);

export const useSession = (): SessionView => use(SessionContext)!;

/** What to offer. The API is what enforces it. */
export function useRights() {
  const { role, store_ids, account_ids, partner_id } = useSession();
  const isUnlimited = !store_ids && !account_ids && !partner_id;
  const operate = role === 'admin' || role === 'operator';
  return {
    /** See more than a portal link does. */
    browse: role !== 'portal',
    /** Change endpoints, redeliver and discard. */
    deliver: operate || role === 'portal',
    operate,
    operateAll: operate && isUnlimited,
    administer: role === 'admin',
    administerAll: role === 'admin' && isUnlimited,
  };
}
export type Rights = ReturnType<typeof useRights>;
