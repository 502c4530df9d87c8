import { Controller, Inject } from '@nestjs/common';
import { CONFIG, type Config } from '#runtime';
import { Route, type Call } from '../http/route.js';
import { Authenticator } from './authenticator.service.js';
import { EVERYONE, VIEWERS_AND_PORTAL, type Caller } from './caller.js';
import { SESSION_COOKIE, tokenOf } from './credentials.js';
import { sessionView, type SessionView } from './session.schemas.js';

const SESSION_MS = 12 * 3600_000;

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
    unrecorded: true,
  })
  async open({ caller, request, response }: Call) {
    // A session that is opened with another one ends with it, or a portal link could be stretched for ever.
    const expiresAt = caller.expiresAt ?? new Date(Date.now() + SESSION_MS);
    const token = await this.authenticator.openSession(
      caller,
      expiresAt,
      caller.role === 'portal' ? caller.storeIds![0]! : null,
    );
    const secure = request.protocol === 'https' || this.config.publicUrl?.startsWith('https:') === true;
    response.setCookie(SESSION_COOKIE, token, {
      httpOnly: true,
      sameSite: 'strict',
      secure,
      path: '/',
      expires: expiresAt,
    });
    return present({ ...caller, expiresAt });
  }

  @Route('DELETE /v1/session', {
    id: 'session.close',
    summary: 'Sign out',
    roles: VIEWERS_AND_PORTAL,
    unrecorded: true,
  })
  async close({ request, response }: Call) {
    await this.authenticator.closeSession(tokenOf(request)!);
    response.clearCookie(SESSION_COOKIE, { path: '/' });
  }
}
