import { api, apiWith, withQuery, type ApiError } from '../api/client.js';
import { queryClient, SESSION_KEY } from '../api/queries.js';
import type { SessionView, SignInFault, SignInMethods } from '../api/types.js';
import { IS_PORTAL, PORTAL_STORE_ID, portalPath } from './portal.js';

/** Nothing that one key has read is shown to the next. */
function setSession(session: SessionView | null): void {
  queryClient.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== SESSION_KEY[0] });
  queryClient.setQueryData(SESSION_KEY, session);
}

export async function signIn(token: string): Promise<void> {
  if (!/^[ -~]+$/.test(token)) throw new Error('That is not a key. Copy it again, with nothing around it.');
  setSession(await apiWith(token).post('/v1/session'));
}

export async function signOut(): Promise<void> {
  await api.delete('/v1/session');
  setSession(null);
}

export const readSession = (): Promise<SessionView | null> =>
  api.get('/v1/session').catch((error: ApiError) => {
    if (error.status !== 401) throw error;
    return null;
  });

export const readSignInMethods = async () => (await (await fetch('/auth/methods')).json()) as SignInMethods;

/** Where the sign-in through the identity provider begins. It ends on the page that is open now. */
export const providerSignInUrl = () => withQuery('/auth/sign-in', { next: location.pathname + location.search });

const SIGN_IN_FAULTS: Record<SignInFault, string> = {
  expired: 'The sign-in took too long, or was begun in another browser. Try again.',
  denied: 'Your identity provider did not let you sign in.',
  no_group: 'None of your groups may use Cartwire. Ask an administrator to add you to one.',
  failed: "The sign-in through your identity provider failed. The API's log has the reason.",
};

export const LINK_EXPIRED = 'This link has expired or is incomplete. Ask for a new one.';

/** A link does not name its store. It is first sent on to that store's portal, and there traded for a cookie. */
async function followPortalLink(token: string): Promise<void> {
  if (PORTAL_STORE_ID) {
    history.replaceState(null, '', `${portalPath(PORTAL_STORE_ID)}/endpoints`);
    return signIn(token);
  }
  const { store_ids } = await apiWith(token).get('/v1/session');
  location.replace(`${portalPath(store_ids![0]!)}${location.hash}`);
  // Nothing is to be shown while the browser leaves.
  return new Promise(() => undefined);
}

/** Takes a portal link's token or a sign-in's fault out of the address. If signing in failed, it gives the reason. */
export async function followAddress(): Promise<string | undefined> {
  const fault = new URLSearchParams(location.search).get('sign_in_fault');
  if (fault) {
    history.replaceState(null, '', location.pathname);
    return Object.entries(SIGN_IN_FAULTS).find(([code]) => code === fault)?.[1];
  }
  const token = /^#token=([\w-]+)/.exec(location.hash)?.[1];
  if (!IS_PORTAL || !token) return IS_PORTAL && !PORTAL_STORE_ID ? LINK_EXPIRED : undefined;
  return followPortalLink(token).then(
    () => undefined,
    (error: ApiError) => (error.status === 401 ? LINK_EXPIRED : error.message),
  );
}
