import type { IncomingMessage } from 'node:http';
import proxyAddress from '@fastify/proxy-addr';
import { Inject, Injectable } from '@nestjs/common';
import { hashToken, UNLIMITED, type Scope } from '#contracts';
import { hasExpired, KeyUses, Settings } from '#database';
import { CONFIG, GuessLimiter, proxyTrustOf, type Config, type ProxyTrust } from '#runtime';
import { Refusal, settingsUnconfirmed } from '../events/refusal.js';

const ADMIN = { ...UNLIMITED, id: 'admin' };

/** Tells which stores a request's bearer key may publish to. */
@Injectable()
export class Publishers {
  private readonly adminHash: string | undefined;
  private readonly isTrustedProxy: ProxyTrust;
  private readonly limiter = new GuessLimiter();

  constructor(
    @Inject(CONFIG) { adminToken, trustedProxies }: Config,
    private readonly settings: Settings,
    private readonly uses: KeyUses,
  ) {
    this.adminHash = adminToken && hashToken(adminToken);
    this.isTrustedProxy = proxyTrustOf({ trustedProxies });
  }

  async scopeOf(request: IncomingMessage): Promise<Scope & { id: string }> {
    const token = /^bearer +(.+)$/i.exec(request.headers.authorization ?? '')?.[1];
    if (!token) throw new Refusal(401, 'no_key', 'Send a key as "Authorization: Bearer <key>"');
    const hash = hashToken(token);
    if (hash === this.adminHash && this.limiter.admits(this.addressOf(request))) return ADMIN;

    // A key that was made or revoked a moment ago counts at once.
    const { settings } = this;
    await settings.changing;
    const isUnconfirmed = !settings.keysByHash.has(hash) && !(await settings.confirmPatiently());
    const key = settings.keysByHash.get(hash);
    if (!key) {
      if (this.limiter.countWrongGuess(this.addressOf(request)))
        throw new Refusal(429, 'too_many_guesses', 'Too many wrong keys came from this address; wait a minute');
      if (isUnconfirmed) throw settingsUnconfirmed('This key');
      throw new Refusal(401, 'unknown_key', 'This key is unknown or revoked');
    }
    if (hasExpired(key)) throw new Refusal(401, 'expired_key', 'This key has expired');
    if (key.role !== 'publisher' && key.role !== 'admin')
      throw new Refusal(403, 'wrong_role', `A key with the role ${key.role} may not publish`);
    this.uses.note(key.id);
    return key;
  }

  private addressOf(request: IncomingMessage): string {
    return proxyAddress(request, this.isTrustedProxy);
  }
}
