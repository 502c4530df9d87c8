import { Injectable } from '@nestjs/common';
import type { Source } from '#contracts';
import { Database } from '#database';
import { SecretBox } from '#runtime';

@Injectable()
export class RegistrationsRepository {
  constructor(
    private readonly database: Database,
    private readonly box: SecretBox,
  ) {}

  /** Stores what `change` makes of the source as it is in Postgres, which may be newer than our copy. */
  change<Result extends { source: Source }>(known: Source, change: (source: Source) => Result): Promise<Result> {
    return this.database.transaction(async (transaction) => {
      const [row] = await transaction.rows<{ options: Source['options']; secrets: string }>(
        'SELECT options, secrets FROM sources WHERE id = $1 FOR UPDATE',
        [known.id],
      );
      const result = change({ ...known, options: row!.options, secrets: this.box.open(row!.secrets) });
      await transaction.rows('UPDATE sources SET options = $2, secrets = $3 WHERE id = $1', [
        known.id,
        result.source.options,
        this.box.seal(result.source.secrets),
      ]);
      return result;
    });
  }
}
