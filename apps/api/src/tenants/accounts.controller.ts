import { Controller } from '@nestjs/common';
import { ADMINS, VIEWERS } from '../access/caller.js';
import { pageOf } from '../http/fields.js';
import { Route, type Call, type QueryCall } from '../http/route.js';
import { Accounts } from './accounts.service.js';
import { accountPatch, accountQuery, accountView, newAccount } from './tenants.schemas.js';
import type { AccountPatch, AccountQuery, NewAccount } from './tenants.schemas.js';

@Controller()
export class AccountsController {
  constructor(private readonly accounts: Accounts) {}

  @Route('POST /v1/accounts', {
    id: 'accounts.create',
    summary: "Add a merchant's account",
    roles: ADMINS,
    body: newAccount,
    reply: accountView,
    status: 201,
  })
  create({ caller, body }: Call<NewAccount>) {
    return this.accounts.create(caller, body);
  }

  @Route('GET /v1/accounts', {
    id: 'accounts.list',
    summary: 'List the accounts that your key covers, newest first',
    roles: VIEWERS,
    query: accountQuery,
    reply: pageOf(accountView),
  })
  list({ caller, query }: QueryCall<AccountQuery>) {
    return this.accounts.list(caller, query);
  }

  @Route('GET /v1/accounts/{id}', {
    id: 'accounts.get',
    summary: 'Read an account',
    roles: VIEWERS,
    reply: accountView,
  })
  get({ caller, params }: Call) {
    return this.accounts.get(caller, params.id);
  }

  @Route('PATCH /v1/accounts/{id}', {
    id: 'accounts.update',
    summary: "Change an account's name or partner",
    roles: ADMINS,
    body: accountPatch,
    reply: accountView,
  })
  update({ caller, params, body }: Call<AccountPatch>) {
    return this.accounts.update(caller, params.id, body);
  }
}
