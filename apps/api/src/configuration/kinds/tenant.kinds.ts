import { Injectable } from '@nestjs/common';
import type { Caller } from '../../access/caller.js';
import { AccountRow, StoreRow } from '../../storage/entities.js';
import { rowsAmong } from '../../storage/settings.repository.js';
import { Accounts } from '../../tenants/accounts.service.js';
import { Stores } from '../../tenants/stores.service.js';
import { newAccount, newStore, type NewAccount, type NewStore } from '../../tenants/tenants.schemas.js';
import { valuesOf, type Kind, type Thing } from '../kind.js';
import { blanksOf } from '../values.js';

const rowsOf = <Row extends AccountRow | StoreRow>(
  { changeSet }: Caller,
  entity: new () => Row,
  id: string | undefined,
) => rowsAmong(changeSet!.manager, entity, id ? [id] : null).getMany();

@Injectable()
export class AccountKind implements Kind<NewAccount> {
  readonly resource = 'accounts';
  readonly entry = newAccount;
  readonly key = ['id'];
  readonly defaults = blanksOf(newAccount);

  constructor(private readonly accounts: Accounts) {}

  nameOf({ id }: NewAccount): string {
    return id;
  }

  async read(caller: Caller, id?: string): Promise<Thing[]> {
    const rows = await rowsOf(caller, AccountRow, id);
    return rows.map((row) => ({ id: row.id, name: row.id, values: valuesOf(this, row), shown: row }));
  }

  async create(caller: Caller, entry: NewAccount): Promise<string> {
    return (await this.accounts.create(caller, entry)).id;
  }

  update(caller: Caller, { id }: Thing, wanted: Partial<NewAccount>): Promise<unknown> {
    return this.accounts.update(caller, id, wanted);
  }
}

@Injectable()
export class StoreKind implements Kind<NewStore> {
  readonly resource = 'stores';
  readonly entry = newStore;
  readonly key = ['id'];
  readonly defaults = blanksOf(newStore);

  constructor(private readonly stores: Stores) {}

  nameOf({ id }: NewStore): string {
    return id;
  }

  async read(caller: Caller, id?: string): Promise<Thing[]> {
    return (await rowsOf(caller, StoreRow, id)).map((row) => ({
      id: row.id,
      name: row.id,
      values: valuesOf(this, row),
      shown: row,
      state: row.paused ? [] : ['paused'],
    }));
  }

  async create(caller: Caller, entry: NewStore): Promise<string> {
    return (await this.stores.create(caller, entry)).id;
  }

  update(caller: Caller, { id }: Thing, wanted: Partial<NewStore>): Promise<unknown> {
    return this.stores.update(caller, id, wanted);
  }
}
