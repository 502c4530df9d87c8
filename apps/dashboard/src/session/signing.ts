import { ApiError, request } from '../api/client.js';
import { queryClient, SESSION_KEY } from '../api/queries.js';
import type { SessionView } from '../api/types.js';

/** Nothing that one key has read is shown to the next. */
function become(session: SessionView | null): void {
  queryClient.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== SESSION_KEY[0] });
  queryClient.setQueryData(SESSION_KEY, session);
}

export async function signIn(token: string): Promise<void> {
  if (!/^[ -~]+$/.test(token)) throw new Error('That is not a key. Copy it again, with nothing around it.');
  become(await request<SessionView>('POST', '/session', undefined, token));
}

export async function signOut(): Promise<void> {
  await request('DELETE', '/session');
  become(null);
}

export const readSession = (): Promise<SessionView | null> =>
  request<SessionView>('GET', '/session').catch((error: ApiError) => {
    if (error.status !== 401) throw error;
    return null;
  });

/** Signs in with the token of a portal link, and takes it out of the address. Gives the reason if that fails. */
export async function followPortalLink(): Promise<string | undefined> {
  if (location.pathname !== '/portal') return undefined;
  const token = new URLSearchParams(location.hash.slice(1)).get('token');
  history.replaceState(null, '', '/endpoints');
  return signIn(token ?? '').then(
    () => undefined,
    (error: Error) =>
      error instanceof ApiError && error.status !== 401
        ? error.message
        : 'This link has expired or is incomplete. Ask for a new one.',
  );
}
