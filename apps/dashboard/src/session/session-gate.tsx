import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { SESSION_KEY } from '../api/queries.js';
import { SessionContext } from './session.js';
import { SignInPage } from './sign-in.page.js';
import { readSession } from './signing.js';

/** Shows the sign-in in place of the page that was asked for, so that a shared link survives it. */
export function SessionGate({ linkFault, children }: { linkFault: string | undefined; children: ReactNode }) {
  const [fault, setFault] = useState(linkFault);
  const session = useQuery({ queryKey: SESSION_KEY, queryFn: readSession, refetchInterval: false });
  if (session.isPending) return null;
  if (!session.data || fault)
    return <SignInPage fault={fault ?? session.error?.message} onSignedIn={() => setFault(undefined)} />;
  return <SessionContext value={session.data}>{children}</SessionContext>;
}
