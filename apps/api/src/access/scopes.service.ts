import { Injectable } from '@nestjs/common';
import { isUnlimited, type Scope } from '#contracts';
import { badField, forbidden } from '../http/problem.js';
import { AccessRepository } from './access.repository.js';
import { contains, type Caller } from './caller.js';

/** The scope that a caller asks for on a key or an endpoint. Asking for no limit gives the caller's own. */
export function grantable(
  caller: Caller,
  { store_ids = null, account_ids = null, partner_id = null }: Partial<Scope>,
): Scope {
  const scope = {
    store_ids: store_ids && [...new Set(store_ids)],
    account_ids: account_ids && [...new Set(account_ids)],
    partner_id,
  };
  if (isUnlimited(scope)) return caller.scope;
  if (!contains(caller, scope))
    throw forbidden('store_ids, account_ids and partner_id may name only what your own key covers');
  return scope;
}

@Injectable()
export class Scopes {
  constructor(private readonly access: AccessRepository) {}

  /** As {@link grantable}, and the stores and accounts that are asked for must exist. */
  async grant(caller: Caller, asked: Partial<Scope>): Promise<Scope> {
    const scope = grantable(caller, asked);
    const { store_ids, account_ids } = asked;
    const store = store_ids && (await this.access.firstMissing(caller, 'stores', store_ids));
    if (store) throw badField('store_ids', `names the store "${store}", which does not exist`);
    const account = account_ids && (await this.access.firstMissing(caller, 'accounts', account_ids));
    if (account) throw badField('account_ids', `names the account "${account}", which does not exist`);
    return scope;
  }
}
