import { Injectable } from '@nestjs/common';
import { isUnlimited, type Scope } from '#contracts';
import { badField, forbidden } from '../http/problem.js';
import { AccessRepository } from './access.repository.js';
import { contains, type Caller } from './caller.js';

@Injectable()
export class Scopes {
  constructor(private readonly access: AccessRepository) {}

  /** The scope that a caller asks for on a key or an endpoint. Asking for no limit gives the caller's own. */
  async grant(
    caller: Caller,
    { store_ids = null, account_ids = null, partner_id = null }: Partial<Scope>,
  ): Promise<Scope> {
    const scope = {
      store_ids: store_ids && [...new Set(store_ids)],
      account_ids: account_ids && [...new Set(account_ids)],
      partner_id,
    };
    if (isUnlimited(scope)) return caller.scope;
    if (!contains(caller, scope))
      throw forbidden('store_ids, account_ids and partner_id may name only what your own key covers');
    const store = store_ids && (await this.access.firstMissing('stores', store_ids));
    if (store) throw badField('store_ids', `names the store "${store}", which does not exist`);
    const account = account_ids && (await this.access.firstMissing('accounts', account_ids));
    if (account) throw badField('account_ids', `names the account "${account}", which does not exist`);
    return scope;
  }
}
