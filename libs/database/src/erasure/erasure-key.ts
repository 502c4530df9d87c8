import { hkdfSync } from 'node:crypto';
import { Inject, Injectable } from '@nestjs/common';
import { hmacOf } from '#contracts';
import { CONFIG, log, SecretBox, type Config } from '#runtime';
import { Database } from '../database.js';
import { addErased, hasUnkeyed, keepErasureKey, takeUnkeyed } from './erased.repository.js';

/** Keys an `erasedDigest`. One that is keyed already stays as it is. */
export type Keying = (digest: string) => string;

const KEYED = 'k';

/**
 * Without this key, no guess can be tested against what is kept of erased customers. It is stored sealed, so it outlives
 * a rotation. It is derived and not drawn, so a database that is restored from before its first use gets the same again.
 */
@Injectable()
export class ErasureKey {
  private known: Keying | undefined;

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly database: Database,
    private readonly box: SecretBox,
  ) {}

  async keying(): Promise<Keying> {
    if (this.known) return this.known;
    const keying = await this.open();
    await this.keyStored(keying);
    this.known = keying;
    return keying;
  }

  /** Earlier versions stored their digests unkeyed, and one may still be running. */
  async keyStored(given?: Keying): Promise<void> {
    while (await hasUnkeyed(this.database)) {
      const keyed = given ?? (await this.keying());
      await this.database.transaction(async (transaction) => {
        const rows = (await takeUnkeyed(transaction)).map((row) => ({ ...row, digest: keyed(row.digest) }));
        await addErased(transaction, rows);
      });
    }
  }

  private async open(): Promise<Keying> {
    const derived = Buffer.from(hkdfSync('sha256', this.config.encryptionKey!, '', 'cartwire erasures', 32));
    const sealed = await keepErasureKey(this.database, this.box.seal(derived.toString('hex')));
    const { secrets, unreadable } = this.box.openOr(sealed, () => derived.toString('hex'));
    if (unreadable) log.error({ error: unreadable }, 'the key of earlier erasures is lost; their data can come back');
    const key = Buffer.from(secrets, 'hex');
    return (digest) => (digest.startsWith(KEYED) ? digest : KEYED + hmacOf(key, 'hex', digest).slice(0, 32));
  }
}
