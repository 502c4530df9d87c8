import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager } from 'typeorm';
import { isUnlimited } from '#contracts';
import { seesAccount, type Caller } from '../access/caller.js';
import { Changes } from '../changes/changes.service.js';
import { repeats } from '../http/read-only-fields.js';
import { checkExpected } from '../http/expected.js';
import type { Page } from '../http/fields.js';
import { forbidden } from '../http/problem.js';
import { AccountRow } from '../storage/entities.js';
import { oneOf, pageThrough, refuseTaken, rowsAmong } from '../storage/settings.repository.js';
import type { AccountPatch, AccountQuery, AccountView, NewAccount } from './tenants.schemas.js';

const present = ({ id, name, partner_id, created_at }: AccountRow): AccountView => ({
  id,
  name,
  partner_id,
  created_at: created_at.toISOString(),
});

/** The partner of a new account or of a store without one: a limited key can add only under its own partner. */
export function partnerFor({ scope }: Caller, asked: string | null | undefined): string | null {
  if (isUnlimited(scope)) return asked ?? null;
  if (scope.partner_id && (asked ?? scope.partner_id) === scope.partner_id) return scope.partner_id;
  throw forbidden('Your key can add only to the accounts and the partner that it covers');
}

@Injectable()
export class Accounts {
  constructor(
    private readonly source: DataSource,
    private readonly changes: Changes,
  ) {}

  async create(caller: Caller, { id, name = id, partner_id }: NewAccount): Promise<AccountView> {
    const row = { id, name, partner_id: partnerFor(caller, partner_id), created_at: new Date(), deleted_at: null };
    return this.changes.inEntities(caller, async (manager) => {
      await manager.insert(AccountRow, row).catch(refuseTaken('account', id));
      return present(row);
    });
  }

  /** Makes the account that a store names, unless it exists. */
  async ensure(manager: EntityManager, caller: Caller, id: string): Promise<void> {
    if (caller.accountIds?.includes(id)) return;
    const row = { id, name: id, partner_id: partnerFor(caller, undefined), created_at: new Date() };
    await manager.createQueryBuilder().insert().into(AccountRow).values(row).orIgnore().execute();
    if (!seesAccount(caller, id) && !(await manager.existsBy(AccountRow, { id, partner_id: row.partner_id! })))
      throw forbidden(`account_id: your key does not cover the account "${id}"`);
  }

  list(caller: Caller, { partner_id, ...page }: AccountQuery): Promise<Page<AccountView>> {
    const rows = rowsAmong(this.source.manager, AccountRow, caller.accountIds);
    if (partner_id) rows.andWhere('row.partner_id = :partner_id', { partner_id });
    return pageThrough(rows, page, present);
  }

  async get(caller: Caller, id: string): Promise<AccountView> {
    return present(await oneOf(rowsAmong(this.source.manager, AccountRow, caller.accountIds), 'account', id));
  }

  update(caller: Caller, id: string, { expected, ...patch }: AccountPatch): Promise<AccountView> {
    return this.changes.inEntities(caller, async (manager) => {
      const rows = rowsAmong(manager, AccountRow, caller.accountIds).setLock('for_no_key_update');
      const account = present(await oneOf(rows, 'account', id));
      checkExpected(account, expected, patch);
      if (patch.partner_id !== undefined && patch.partner_id !== account.partner_id && !isUnlimited(caller.scope))
        throw forbidden('partner_id: only a key that covers every store can move an account');
      if (!repeats(account, patch)) await manager.update(AccountRow, id, patch);
      return { ...account, ...patch };
    });
  }
}
