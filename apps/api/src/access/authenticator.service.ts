import { createHmac } from 'node:crypto';
import { Inject, Injectable } from '@nestjs/common';
import { hashToken, isUnlimited, UNLIMITED } from '#contracts';
import type { ApiKey } from '#database';
import { CONFIG, GuessLimiter, SetupError, type Config } from '#runtime';
import { Problem } from '../http/problem.js';
import { AccessRepository } from './access.repository.js';
import { scopeOf, seesStore, type Caller } from './caller.js';
import { newToken, SESSION_PREFIX } from './credentials.js';

const ADMIN: Caller = {
  keyId: null,
  name: 'Admin token',
  role: 'admin',
  scope: UNLIMITED,
  storeIds: null,
  accountIds: null,
  endpointId: null,
  expiresAt: null,
};

/** Turns a token into a caller: the admin token, a key, or a session that stands for either. */
@Injectable()
export class Authenticator {
  private readonly guesses = new GuessLimiter();
  private readonly adminHash: string;

  constructor(
    @Inject(CONFIG) { adminToken }: Config,
    private readonly access: AccessRepository,
  ) {
    if (!adminToken) throw new SetupError('CARTWIRE_ADMIN_TOKEN must be set');
    this.adminHash = hashToken(adminToken);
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
    throw !isSession && this.guesses.refuse(address)
      ? new Problem(429, 'too_many_guesses', 'Too many wrong tokens came from this address. Wait a minute.')
      : new Problem(401, 'unauthenticated', 'The token is unknown, revoked or expired');
  }

  /** Gives a token that acts as the caller, or as one store's owner, until a time or until the caller's key is revoked. */
  async openSession({ keyId }: Caller, expiresAt: Date, portalStoreId: string | null): Promise<string> {
    const token = newToken(SESSION_PREFIX);
    await this.access.addSession({
      token_hash: hashToken(token),
      key_id: keyId,
      admin_proof: keyId ? null : this.adminProofFor(token),
      portal_store_id: portalStoreId,
      expires_at: expiresAt,
    });
    return token;
  }

  closeSession(token: string): Promise<void> {
    return this.access.removeSession(hashToken(token));
  }

  private adminProofFor(token: string): string {
    return createHmac('sha256', token).update(this.adminHash).digest('hex');
  }

  private async ofKey(key: ApiKey | undefined): Promise<Caller | undefined> {
    if (!key) return undefined;
    return {
      keyId: key.id,
      name: key.name,
      role: key.endpoint_id ? 'receiver' : key.role,
      scope: scopeOf(key),
      ...(isUnlimited(key) ? { storeIds: null, accountIds: null } : await this.access.coveredBy(key)),
      endpointId: key.endpoint_id,
      expiresAt: null,
    };
  }

  private async ofSession(token: string): Promise<Caller | undefined> {
    const session = await this.access.findSession(hashToken(token));
    if (!session) return undefined;
    const { key_id, admin_proof, portal_store_id: storeId, expires_at: expiresAt } = session;
    if (!key_id && admin_proof !== this.adminProofFor(token)) return undefined;
    const opener = key_id ? await this.ofKey(await this.access.findKey('id', key_id)) : ADMIN;
    if (!opener || !storeId) return opener && { ...opener, expiresAt };
    if (!seesStore(opener, storeId)) return undefined;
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
