import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager } from 'typeorm';
import { isUnlimited } from '#contracts';
import type { Caller } from '../access/caller.js';
import { Changes } from '../changes/changes.service.js';
import { repeats } from '../http/read-only-fields.js';
import { checkExpected } from '../http/expected.js';
import type { Page } from '../http/fields.js';
import { badField, forbidden } from '../http/problem.js';
import { StoreRow } from '../storage/entities.js';
import { oneOf, pageThrough, refuseTaken, rowsAmong } from '../storage/settings.repository.js';
import { Accounts, partnerFor } from './accounts.service.js';
import type { NewStore, StorePatch, StoreQuery, StoreView } from './tenants.schemas.js';

type Owner = Pick<StoreRow, 'account_id' | 'partner_id'>;

const present = ({ deleted_at, created_at, ...store }: StoreRow): StoreView => ({
  ...store,
  created_at: created_at.toISOString(),
});

@Injectable()
export class Stores {
  constructor(
    private readonly source: DataSource,
    private readonly changes: Changes,
    private readonly accounts: Accounts,
  ) {}

  create(
    caller: Caller,
    { id, name = id, paused = false, notify_emails = [], ...owner }: NewStore,
  ): Promise<StoreView> {
    return this.changes.inEntities(caller, async (manager) => {
      const row = {
        id,
        name,
        ...(await this.ownerOf(manager, caller, owner)),
        paused,
        notify_emails,
        created_at: new Date(),
        deleted_at: null,
      };
      await manager.insert(StoreRow, row).catch(refuseTaken('store', id));
      return present(row);
    });
  }

  list(caller: Caller, { account_id, ...page }: StoreQuery): Promise<Page<StoreView>> {
    const rows = rowsAmong(this.source.manager, StoreRow, caller.storeIds);
    if (account_id) rows.andWhere('row.account_id = :account_id', { account_id });
    return pageThrough(rows, page, present);
  }

  async get(caller: Caller, id: string): Promise<StoreView> {
    return present(await oneOf(rowsAmong(this.source.manager, StoreRow, caller.storeIds), 'store', id));
  }

  update(caller: Caller, id: string, { expected, ...patch }: StorePatch): Promise<StoreView> {
    return this.changes.inEntities(caller, async (manager) => {
      const stored = await oneOf(
        rowsAmong(manager, StoreRow, caller.storeIds).setLock('for_no_key_update'),
        'store',
        id,
      );
      checkExpected(present(stored), expected, patch);
      const row = { ...stored, ...patch };
      if (row.account_id !== stored.account_id || row.partner_id !== stored.partner_id) {
        // A move shows the store's whole log to other keys.
        if (caller.role !== 'admin' || !isUnlimited(caller.scope))
          throw forbidden('Only an admin of every store can move a store');
        await this.ownerOf(manager, caller, row);
      }
      if (!repeats(stored, patch)) await manager.update(StoreRow, id, row);
      return present(row);
    });
  }

  private async ownerOf(
    manager: EntityManager,
    caller: Caller,
    { account_id, partner_id }: Partial<Owner>,
  ): Promise<Owner> {
    if (!account_id) return { account_id: null, partner_id: partnerFor(caller, partner_id) };
    if (partner_id)
      throw badField('partner_id', "must be null for a store with an account; set the account's partner_id");
    await this.accounts.ensure(manager, caller, account_id);
    return { account_id, partner_id: null };
  }
}
