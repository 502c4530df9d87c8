import { Inject, Injectable } from '@nestjs/common';
import * as oidc from 'openid-client';
import { CONFIG, describeError, log, SetupError, variableOf, type Config } from '#runtime';
import { claimAt, personOf, type Person } from './person.js';

export const CALLBACK_PATH = '/auth/callback';
const TIMEOUT_SECONDS = 10;

/** What ties the provider's answer to the browser that asked. */
export interface Challenge {
  state: string;
  nonce: string;
  verifier: string;
}

/** OpenID Connect's authorization code flow, with PKCE. */
@Injectable()
export class IdentityProvider {
  private discovered: oidc.Configuration | undefined;

  constructor(@Inject(CONFIG) private readonly config: Config) {
    const needed = ['oidcClientId', 'oidcClientSecret', 'oidcGroups', 'publicUrl'] as const;
    const missing = this.isSet ? needed.filter((key) => config[key] === undefined) : [];
    if (missing.length > 0) throw new SetupError(`CARTWIRE_OIDC_ISSUER needs ${missing.map(variableOf).join(', ')}`);
  }

  get isSet(): boolean {
    return this.config.oidcIssuer !== undefined;
  }

  async begin(): Promise<{ url: string; challenge: Challenge }> {
    const client = await this.client();
    const challenge = { state: oidc.randomState(), nonce: oidc.randomNonce(), verifier: oidc.randomPKCECodeVerifier() };
    // Some providers give groups only under this scope, and others refuse a scope that they do not know.
    const groups = client.serverMetadata().scopes_supported?.includes('groups') ? ' groups' : '';
    const url = oidc.buildAuthorizationUrl(client, {
      redirect_uri: this.callbackUrl().href,
      scope: this.config.oidcScopes ?? `openid profile email${groups}`,
      state: challenge.state,
      nonce: challenge.nonce,
      code_challenge: await oidc.calculatePKCECodeChallenge(challenge.verifier),
      code_challenge_method: 'S256',
    });
    return { url: url.href, challenge };
  }

  /** `query` is that of the request with which the browser came back. */
  async finish(query: Record<string, string>, { state, nonce, verifier }: Challenge): Promise<Person> {
    const client = await this.client();
    const tokens = await oidc.authorizationCodeGrant(client, this.callbackUrl(query), {
      expectedState: state,
      expectedNonce: nonce,
      pkceCodeVerifier: verifier,
    });
    const claims = tokens.claims()!;
    const { oidcGroupsClaim } = this.config;
    if (!client.serverMetadata().userinfo_endpoint) return personOf(claims, oidcGroupsClaim);
    // The standard lets a provider keep all but `sub` out of the ID token.
    const more = await oidc.fetchUserInfo(client, tokens.access_token, claims.sub).catch((error: unknown) => {
      // Without their groups, the person would be told that they have no rights.
      if (claimAt(claims, oidcGroupsClaim) === undefined) throw error;
      log.warn({ error: describeError(error) }, 'the identity provider gave no user info; going by its ID token');
      return {};
    });
    return personOf({ ...more, ...claims }, oidcGroupsClaim);
  }

  private callbackUrl(query: Record<string, string> = {}): URL {
    const url = new URL(CALLBACK_PATH, this.config.publicUrl);
    url.search = new URLSearchParams(query).toString();
    return url;
  }

  /** Asked at the first sign-in, so that a provider that is down does not keep the API from starting. */
  private async client(): Promise<oidc.Configuration> {
    const { oidcIssuer, oidcClientId, oidcClientSecret } = this.config;
    const issuer = new URL(oidcIssuer!);
    this.discovered ??= await oidc.discovery(issuer, oidcClientId!, {}, oidc.ClientSecretBasic(oidcClientSecret), {
      timeout: TIMEOUT_SECONDS,
      // `Config` allows plain HTTP on loopback alone.
      execute: issuer.protocol === 'http:' ? [oidc.allowInsecureRequests] : [],
    });
    return this.discovered;
  }
}
