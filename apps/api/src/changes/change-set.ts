import type { EntityManager } from 'typeorm';
import type { Queryable } from '#database';
import type { Caller } from '../access/caller.js';
import { sqlIn } from '../storage/settings.repository.js';

type Effect = () => Promise<unknown>;

/** Several changes in one transaction, so that all of them are made or none. A service finds it on its caller. */
export interface ChangeSet {
  manager: EntityManager;
  /** Side effects that no rollback can undo. Those that the changes cannot do without run before the commit. */
  beforeCommit: Effect[];
  afterCommit: Effect[];
}

export const newChangeSet = (manager: EntityManager): ChangeSet => ({ manager, beforeCommit: [], afterCommit: [] });

/**
 * A change set runs alone, and single changes run beside each other. A change set locks many rows in an order of
 * its own, so beside any other change it could deadlock, or compare with what is no longer stored.
 */
export async function lockConfiguration(transaction: Queryable, mode: 'exclusive' | 'shared'): Promise<void> {
  const lock = mode === 'exclusive' ? 'pg_advisory_xact_lock' : 'pg_advisory_xact_lock_shared';
  await transaction.rows(`SELECT ${lock}(hashtext('cartwire.configuration'))`);
}

/** Where a caller's queries go, so that those in a change set see its changes so far. */
export const readerFor = ({ changeSet }: Caller, pool: Queryable): Queryable =>
  changeSet ? sqlIn(changeSet.manager) : pool;

/** Runs a side effect, such as a request to a shop, at once. In a change set it is deferred to the given moment. */
export async function runOrDefer(
  { changeSet }: Caller,
  moment: 'beforeCommit' | 'afterCommit',
  work: Effect,
): Promise<void> {
  if (changeSet) changeSet[moment].push(work);
  else await work();
}
