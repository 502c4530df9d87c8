import type { EntityManager, EntityTarget, SelectQueryBuilder } from 'typeorm';
import { isUnlimited } from '#contracts';
import { UNIQUE_VIOLATION, type Queryable } from '#database';
import type { Caller } from '../access/caller.js';
import type { Page, PageQuery } from '../http/fields.js';
import { readCursor, timeAndId, toPage } from '../http/paging.js';
import { conflict, notFound } from '../http/problem.js';
import type { ScopedSetting, Setting } from './entities.js';

const live = <Row extends Setting>(manager: EntityManager, entity: EntityTarget<Row>) =>
  manager.createQueryBuilder(entity, 'row').where('row.deleted_at IS NULL');

/** For plain SQL inside the transaction of an entity manager. */
export const sqlIn = (manager: EntityManager): Queryable => ({ rows: (text, values) => manager.query(text, values) });

/** The live rows among `ids`, or with null all of them. */
export function rowsAmong<Row extends Setting>(
  manager: EntityManager,
  entity: EntityTarget<Row>,
  ids: string[] | null,
) {
  return ids ? live(manager, entity).andWhere('row.id = ANY(:ids)', { ids }) : live(manager, entity);
}

/** The live rows whose whole scope lies inside the caller's: `contains`, as SQL. */
export function rowsWithin<Row extends ScopedSetting>(
  manager: EntityManager,
  entity: EntityTarget<Row>,
  caller: Caller,
) {
  if (isUnlimited(caller.scope)) return live(manager, entity);
  return live(manager, entity).andWhere(
    `num_nonnulls(row.store_ids, row.account_ids, row.partner_id) > 0
     AND coalesce(row.store_ids <@ :storeIds, true) AND coalesce(row.account_ids <@ :accountIds, true)
     AND (row.partner_id IS NULL OR row.partner_id = :partnerId)`,
    { storeIds: caller.storeIds, accountIds: caller.accountIds, partnerId: caller.scope.partner_id },
  );
}

export async function oneOf<Row extends Setting>(
  rows: SelectQueryBuilder<Row>,
  kind: string,
  id: string,
): Promise<Row> {
  const row = await rows.andWhere('row.id = :id', { id }).getOne();
  if (!row) throw notFound(kind, id);
  return row;
}

/** Newest first. */
export async function pageThrough<Row extends Setting, Item>(
  rows: SelectQueryBuilder<Row>,
  { limit, cursor }: PageQuery,
  present: (row: Row) => Item,
): Promise<Page<Item>> {
  const [time, id] = readCursor(timeAndId, cursor) ?? [];
  if (time) rows.andWhere('(row.created_at, row.id) < (:time, :id)', { time, id });
  const found = await rows
    .orderBy({ 'row.created_at': 'DESC', 'row.id': 'DESC' })
    .limit(limit + 1)
    .getMany();
  return toPage(found, limit, (row) => [row.created_at, row.id], present);
}

/** For the insert of a row whose id the caller chose. */
export const refuseTaken = (kind: string, id: string) => (error: { code?: string } & Error) => {
  throw error.code === UNIQUE_VIOLATION ? conflict(`id: the ${kind} "${id}" exists already`) : error;
};
