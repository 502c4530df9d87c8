import type { EntityManager } from 'typeorm';
import type { Queryable } from '#database';
import type { Caller } from '../access/caller.js';
import { sqlIn } from '../storage/settings.repository.js';

type Effect = () => Promise<unknown>;

/** Several changes in one transaction, so that all of them are made or none. A service finds it on its caller. */
export interface Batch {
  manager: EntityManager;
  /** What no rollback can undo waits here: in `beforeCommit` if the changes are of no use without it. */
  beforeCommit: Effect[];
  afterCommit: Effect[];
}

export const newBatch = (manager: EntityManager): Batch => ({ manager, beforeCommit: [], afterCommit: [] });

/**
 * A batch runs alone, and single changes run beside each other. A batch locks many rows in an order of its own, so
 * beside any other change it could deadlock, or compare with what is no longer stored.
 */
export async function takeTurn(transaction: Queryable, as: 'batch' | 'single'): Promise<void> {
  const lock = as === 'batch' ? 'pg_advisory_xact_lock' : 'pg_advisory_xact_lock_shared';
  await transaction.rows(`SELECT ${lock}(hashtext('cartwire.configuration'))`);
}

/** Where a caller's queries go, so that those in a batch see its changes so far. */
export const readerFor = ({ batch }: Caller, pool: Queryable): Queryable => (batch ? sqlIn(batch.manager) : pool);

/** Does at once what reaches beyond a change's own transaction, or in a batch puts it off until that moment. */
export async function effect({ batch }: Caller, moment: 'beforeCommit' | 'afterCommit', work: Effect): Promise<void> {
  if (batch) batch[moment].push(work);
  else await work();
}
