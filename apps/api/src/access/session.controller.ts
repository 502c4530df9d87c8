import { Controller, Inject } from '@nestjs/common';
import { CONFIG, type Config } from '#runtime';
import { forbidden } from '../http/problem.js';
import { Route, type Call } from '../http/route.js';
import { Authenticator } from './authenticator.service.js';
import { EVERYONE, VIEWERS_AND_PORTAL, type Caller } from './caller.js';
import { cookieNameOf, cookieOptions, PORTAL_HEADER, SESSION_MS, tokenOf } from './credentials.js';
import { sessionView, type SessionView } from './session.schemas.js';

const present = ({ keyId, name, role, scope, endpointId, expiresAt }: Caller): SessionView => ({
  key_id: keyId,
  name,
  role,
  ...scope,
  endpoint_id: endpointId,
  expires_at: expiresAt?.toISOString() ?? null,
});

@Controller()
export class SessionController {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly authenticator: Authenticator,
  ) {}

  @Route('GET /v1/session', { id: 'session.get', summary: 'Who the caller is', roles: EVERYONE, reply: sessionView })
  get({ caller }: Call) {
    return present(caller);
  }

  @Route('POST /v1/session', {
    id: 'session.open',
    summary: 'Sign in: trade the bearer token for an HttpOnly cookie',
    roles: VIEWERS_AND_PORTAL,
    reply: sessionView,
    status: 201,
    // The first reply would come without its cookie.
    onRepeat: 'rerun',
  })
  async open({ caller, request, response }: Call) {
    const portalStoreId = caller.role === 'portal' ? caller.storeIds![0]! : null;
    if ((request.headers[PORTAL_HEADER] ?? portalStoreId) !== portalStoreId)
      throw forbidden(`${PORTAL_HEADER} must name the store of the portal link`);
    // A session that is opened with another one ends with it, or a portal link could be stretched for ever.
    const latest = portalStoreId ? Infinity : Date.now() + SESSION_MS;
    const expiresAt = new Date(Math.min(latest, caller.expiresAt?.getTime() ?? Infinity));
    const token = await this.authenticator.openSession(caller, expiresAt, portalStoreId);
    response.setCookie(cookieNameOf(request), token, cookieOptions(this.config, request, expiresAt));
    return present({ ...caller, expiresAt });
  }

  @Route('DELETE /v1/session', {
    id: 'session.close',
    summary: 'Sign out',
    roles: VIEWERS_AND_PORTAL,
  })
  async close({ request, response }: Call) {
    await this.authenticator.closeSession(tokenOf(request)!);
    response.clearCookie(cookieNameOf(request), { path: '/' });
  }
}
