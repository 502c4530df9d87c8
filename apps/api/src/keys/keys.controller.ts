import { Controller } from '@nestjs/common';
import { ADMINS } from '../access/caller.js';
import { pageOf, pageQuery, type PageQuery } from '../http/fields.js';
import { Route, type Call, type QueryCall } from '../http/route.js';
import { keyView, keyWithToken, newKey, type NewKey } from './keys.schemas.js';
import { Keys } from './keys.service.js';

@Controller()
export class KeysController {
  constructor(private readonly keys: Keys) {}

  @Route('POST /v1/keys', {
    id: 'keys.create',
    summary: 'Make a key, at most as wide as your own',
    roles: ADMINS,
    body: newKey,
    reply: keyWithToken,
    status: 201,
  })
  create({ caller, body }: Call<NewKey>) {
    return this.keys.create(caller, body);
  }

  @Route('GET /v1/keys', {
    id: 'keys.list',
    summary: 'List keys, newest first',
    roles: ADMINS,
    query: pageQuery,
    reply: pageOf(keyView),
  })
  list({ caller, query }: QueryCall<PageQuery>) {
    return this.keys.list(caller, query);
  }

  @Route('GET /v1/keys/{id}', { id: 'keys.get', summary: 'Read a key', roles: ADMINS, reply: keyView })
  get({ caller, params }: Call) {
    return this.keys.get(caller, params.id);
  }

  @Route('DELETE /v1/keys/{id}', {
    id: 'keys.revoke',
    summary: 'Revoke a key, with its sign-ins and portal links',
    roles: ADMINS,
  })
  revoke({ caller, params }: Call) {
    return this.keys.revoke(caller, params.id);
  }
}
