import { createHmac } from 'node:crypto';
import { Inject, Injectable } from '@nestjs/common';
import { hashToken, isUnlimited, UNLIMITED, type Scope } from '#contracts';
import { hasExpired, KeyUses, type ApiKey, type Queryable } from '#database';
import { CONFIG, GuessLimiter, SetupError, type Config, type GroupRights } from '#runtime';
import { Problem } from '../http/problem.js';
import { AccessRepository, type SessionRow } from './access.repository.js';
import { scopeOf, seesStore, type Caller } from './caller.js';
import { newToken, SESSION_PREFIX } from './credentials.js';
import { rightsOf, type Person } from './oidc/person.js';

const ADMIN: Caller = {
  keyId: null,
  person: null,
  name: 'Admin token',
  role: 'admin',
  scope: UNLIMITED,
  storeIds: null,
  accountIds: null,
  endpointId: null,
  expiresAt: null,
};

/** Turns a token into a caller: the admin token, a key, or a session that stands for either or for a person. */
@Injectable()
export class Authenticator {
  private readonly guesses = new GuessLimiter();
  private readonly adminHash: string;
  private readonly groups: GroupRights;

  constructor(
    @Inject(CONFIG) { adminToken, oidcIssuer, oidcGroups }: Config,
    private readonly access: AccessRepository,
    private readonly uses: KeyUses,
  ) {
    if (!adminToken) throw new SetupError('CARTWIRE_ADMIN_TOKEN must be set');
    this.adminHash = hashToken(adminToken);
    this.groups = (oidcIssuer === undefined ? undefined : oidcGroups) ?? {};
  }

  async identify(token: string | undefined, address: string): Promise<Caller> {
    if (token === undefined) throw new Problem(401, 'unauthenticated', 'Send a key as "Authorization: Bearer <token>"');
    const hash = hashToken(token);
    if (hash === this.adminHash && this.guesses.admits(address)) return ADMIN;
    const isSession = token.startsWith(SESSION_PREFIX);
    const caller = isSession
      ? await this.ofSession(token)
      : await this.ofKey(await this.access.findKey('token_hash', hash));
    if (caller) return caller;
    // A forgotten tab that polls with an expired cookie is not guessing, and must not bar its user from signing in.
    throw !isSession && this.guesses.countWrongGuess(address)
      ? new Problem(429, 'too_many_guesses', 'Too many wrong tokens came from this address. Wait a minute.')
      : new Problem(401, 'unauthenticated', 'The token is unknown, revoked or expired');
  }

  /** Gives a token that acts as its opener, or as one store's owner, until a time or until the opener's rights end. */
  async openSession(
    { keyId, person }: Pick<Caller, 'keyId' | 'person'>,
    expiresAt: Date,
    portalStoreId: string | null,
    transaction?: Queryable,
  ): Promise<string> {
    const token = newToken(SESSION_PREFIX);
    const session = {
      token_hash: hashToken(token),
      key_id: keyId,
      person,
      admin_proof: (keyId ?? person) ? null : this.adminProofFor(token),
      portal_store_id: portalStoreId,
      expires_at: expiresAt,
    };
    await this.access.addSession(session, transaction);
    return token;
  }

  closeSession(token: string): Promise<void> {
    return this.access.removeSession(hashToken(token));
  }

  private adminProofFor(token: string): string {
    return createHmac('sha256', token).update(this.adminHash).digest('hex');
  }

  private async coverage(scope: Scope): Promise<Pick<Caller, 'scope' | 'storeIds' | 'accountIds'>> {
    return {
      scope,
      ...(isUnlimited(scope) ? { storeIds: null, accountIds: null } : await this.access.coveredBy(scope)),
    };
  }

  private async ofKey(key: ApiKey | undefined): Promise<Caller | undefined> {
    if (!key) return undefined;
    if (hasExpired(key)) throw new Problem(401, 'unauthenticated', 'This key has expired');
    this.uses.note(key.id);
    const keyExpiresAt = key.expires_at === null ? undefined : new Date(key.expires_at);
    return {
      keyId: key.id,
      person: null,
      name: key.name,
      role: key.endpoint_id ? 'receiver' : key.role,
      ...(await this.coverage(scopeOf(key))),
      endpointId: key.endpoint_id,
      expiresAt: keyExpiresAt ?? null,
      keyExpiresAt,
    };
  }

  /** Rights follow from the groups anew for each request, so that a change of `CARTWIRE_OIDC_GROUPS` counts at once. */
  private async ofPerson(person: Person): Promise<Caller | undefined> {
    const rights = rightsOf(person, this.groups);
    if (!rights) return undefined;
    const covered = await this.coverage(rights.scope);
    return { keyId: null, person, name: person.name, role: rights.role, ...covered, endpointId: null, expiresAt: null };
  }

  private async openerOf({ key_id, person, admin_proof }: SessionRow, token: string): Promise<Caller | undefined> {
    if (key_id) return this.ofKey(await this.access.findKey('id', key_id));
    if (person) return this.ofPerson(person);
    return admin_proof === this.adminProofFor(token) ? ADMIN : undefined;
  }

  private async ofSession(token: string): Promise<Caller | undefined> {
    const session = await this.access.findSession(hashToken(token));
    const opener = session && (await this.openerOf(session, token));
    if (!opener) return undefined;
    const { portal_store_id: storeId, expires_at: expiresAt } = session;
    if (!storeId) return { ...opener, expiresAt };
    // A link has no more rights than its maker still has.
    if (opener.role === 'viewer' || !seesStore(opener, storeId)) return undefined;
    return {
      ...opener,
      name: `Portal of ${storeId}`,
      role: 'portal',
      scope: { ...UNLIMITED, store_ids: [storeId] },
      storeIds: [storeId],
      accountIds: [],
      expiresAt,
    };
  }
}
