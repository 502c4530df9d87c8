import { Injectable } from '@nestjs/common';
import { Database } from '#database';
import { SecretBox } from '#runtime';
import type { Caller } from '../access/caller.js';
import { Changes } from '../changes/changes.service.js';

const SEALED_TABLES = ['endpoints', 'sources', 'erasure_key'];

@Injectable()
export class InstallationRepository {
  constructor(
    private readonly database: Database,
    private readonly box: SecretBox,
    private readonly changes: Changes,
  ) {}

  async isPaused(): Promise<boolean> {
    const [row] = await this.database.rows<{ paused: boolean }>('SELECT paused FROM installation');
    return row!.paused;
  }

  async setPaused(caller: Caller, paused: boolean): Promise<void> {
    await this.changes.inSql(caller, (transaction) =>
      transaction.rows('UPDATE installation SET paused = $1 WHERE paused <> $1', [paused]),
    );
  }

  /** Deleted rows too, since services read them. A row that changes meanwhile is sealed anew by that change. */
  async reseal(caller: Caller): Promise<number> {
    await this.changes.announce(caller);
    let count = 0;
    for (const table of SEALED_TABLES) {
      const rows = await this.database.rows<{ id: string; secrets: string }>(
        `SELECT id, secrets FROM ${table} WHERE NOT starts_with(secrets, $1)`,
        [this.box.currentPrefix],
      );
      for (const { id, secrets } of rows) {
        const opened = this.box.openOr<unknown>(secrets, () => undefined);
        if (opened.unreadable) continue;
        await this.database.rows(`UPDATE ${table} SET secrets = $3 WHERE id = $1 AND secrets = $2`, [
          id,
          secrets,
          this.box.seal(opened.secrets),
        ]);
        count++;
      }
    }
    return count;
  }
}
