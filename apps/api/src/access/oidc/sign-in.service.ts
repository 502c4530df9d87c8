import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { CONFIG, describeError, log, SecretBox, type Config } from '#runtime';
import { Authenticator } from '../authenticator.service.js';
import { cookieOptions, SESSION_COOKIE, SESSION_MS } from '../credentials.js';
import type { SignInFault, SignInMethods } from '../session.schemas.js';
import { rightsOf } from './person.js';
import { CALLBACK_PATH, IdentityProvider, type Challenge } from './provider.service.js';

const CHALLENGE_MS = 600_000;
/** A path on this site. A browser takes `//` and `/\` for the start of another site's address. */
const OWN_PATH = /^\/(?![/\\])[!-~]{0,1500}$/;

type Request = FastifyRequest<{ Querystring: Record<string, string> }>;

interface PendingSignIn extends Challenge {
  /** The page that the person asked for. */
  next: string;
  endsAt: number;
}

/** Each sign-in has a cookie of its own, so that two tabs can sign in at once. */
const signInCookie = (state: string) => `cartwire_sign_in_${state}`;

function refuse(reply: FastifyReply, fault: SignInFault, details: object): FastifyReply {
  log.warn({ fault, ...details }, 'a sign-in through the identity provider failed');
  return reply.redirect(`/?sign_in_fault=${fault}`);
}

/** The pages under `/auth`, which a browser visits before it has a token. */
@Injectable()
export class SignIn implements OnModuleInit {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly host: HttpAdapterHost,
    private readonly provider: IdentityProvider,
    private readonly authenticator: Authenticator,
    private readonly box: SecretBox,
  ) {}

  onModuleInit(): void {
    const server = this.host.httpAdapter.getInstance<FastifyInstance>();
    server.get('/auth/methods', (): SignInMethods => ({ oidc: this.provider.isSet }));
    if (!this.provider.isSet) return;
    server.get('/auth/sign-in', (request: Request, reply) => this.begin(request, reply).catch(providerFailed(reply)));
    server.get(CALLBACK_PATH, (request: Request, reply) => this.finish(request, reply).catch(providerFailed(reply)));
  }

  private async begin(request: Request, reply: FastifyReply): Promise<FastifyReply> {
    const { url, challenge } = await this.provider.begin();
    const asked = String(request.query.next);
    const pending: PendingSignIn = {
      ...challenge,
      next: OWN_PATH.test(asked) ? asked : '/',
      endsAt: Date.now() + CHALLENGE_MS,
    };
    // The provider sends the browser back from another site, and it brings no strict cookie from there.
    const options = { ...cookieOptions(this.config, request, new Date(pending.endsAt)), sameSite: 'lax' } as const;
    return reply
      .setCookie(signInCookie(challenge.state), this.box.seal(pending), { ...options, path: CALLBACK_PATH })
      .redirect(url);
  }

  private async finish(request: Request, reply: FastifyReply): Promise<FastifyReply> {
    const cookie = signInCookie(String(request.query.state));
    const { secrets: pending } = this.box.openOr<PendingSignIn | undefined>(
      request.cookies[cookie] ?? '',
      () => undefined,
    );
    if (!pending || pending.endsAt < Date.now()) return refuse(reply, 'expired', {});
    reply.clearCookie(cookie, { path: CALLBACK_PATH });
    if (request.query.error === 'access_denied') return refuse(reply, 'denied', {});

    const person = await this.provider.finish(request.query, pending);
    if (!rightsOf(person, this.config.oidcGroups!)) return refuse(reply, 'no_group', person);
    const expiresAt = new Date(Date.now() + SESSION_MS);
    const token = await this.authenticator.openSession({ keyId: null, person }, expiresAt, null);
    return reply
      .setCookie(SESSION_COOKIE, token, cookieOptions(this.config, request, expiresAt))
      .redirect(pending.next);
  }
}

const providerFailed = (reply: FastifyReply) => (error: Error & { error?: string }) =>
  refuse(reply, 'failed', { error: describeError(error), provider_error: error.error });
