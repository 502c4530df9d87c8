import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager } from 'typeorm';
import { Database, type Queryable } from '#database';
import type { Caller } from '../access/caller.js';
import { sqlIn } from '../storage/settings.repository.js';
import { readerFor, lockConfiguration } from './change-set.js';
import { addChange } from './changes.repository.js';

async function recordChange(transaction: Queryable, { keyId, name, change }: Caller, result: unknown): Promise<void> {
  if (!change || change.recorded) return;
  const { action, address, targetId, fields } = change;
  const target_id = targetId ?? (result as { id?: string } | undefined)?.id ?? null;
  await addChange(transaction, { key_id: keyId, actor: name, address, action, target_id, fields });
  change.recorded = true;
}

/**
 * Makes a caller's change together with its entry in the record of changes, so that neither can exist alone.
 * Where the path names no target, the `id` of the work's result is entered as that.
 */
@Injectable()
export class Changes {
  constructor(
    private readonly database: Database,
    private readonly source: DataSource,
  ) {}

  inSql<Result>(caller: Caller, work: (transaction: Queryable) => Promise<Result>): Promise<Result> {
    if (caller.changeSet) return this.inEntities(caller, (manager) => work(sqlIn(manager)));
    return this.database.transaction(async (transaction) => {
      await lockConfiguration(transaction, 'shared');
      const result = await work(transaction);
      await recordChange(transaction, caller, result);
      return result;
    });
  }

  inEntities<Result>(caller: Caller, work: (manager: EntityManager) => Promise<Result>): Promise<Result> {
    const recorded = async (manager: EntityManager) => {
      if (!caller.changeSet) await lockConfiguration(sqlIn(manager), 'shared');
      const result = await work(manager);
      await recordChange(sqlIn(manager), caller, result);
      return result;
    };
    return caller.changeSet ? recorded(caller.changeSet.manager) : this.source.transaction(recorded);
  }

  /** For a change that no one transaction holds, such as one in a shop. Call it before the change is made. */
  announce(caller: Caller): Promise<void> {
    return recordChange(readerFor(caller, this.database), caller, undefined);
  }
}
