import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { SESSION_KEY } from '../api/queries.js';
import { IS_PORTAL } from './portal.js';
import { SessionContext } from './session.js';
import { PortalClosedPage, SignInPage } from './sign-in.page.js';
import { readSession } from './sign-in.js';

/** Shows the sign-in in place of the page that was asked for, so that a shared link survives it. */
export function SessionGate({ arrivalFault, children }: { arrivalFault: string | undefined; children: ReactNode }) {
  const [fault, setFault] = useState(arrivalFault);
  const session = useQuery({ queryKey: SESSION_KEY, queryFn: readSession, refetchInterval: false });
  if (session.isPending) return null;
  if (session.data && !fault) return <SessionContext value={session.data}>{children}</SessionContext>;
  const reason = fault ?? session.error?.message;
  return IS_PORTAL ? (
    <PortalClosedPage fault={reason} />
  ) : (
    <SignInPage fault={reason} onSignedIn={() => setFault(undefined)} />
  );
}
