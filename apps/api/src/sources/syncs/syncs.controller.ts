import { Controller } from '@nestjs/common';
import { OPERATORS, VIEWERS } from '../../access/caller.js';
import { pageOf, pageQuery, type PageQuery } from '../../http/fields.js';
import { conflict } from '../../http/problem.js';
import { Route, type Call } from '../../http/route.js';
import { canSync, syncHint } from '../source-change.js';
import { SourcesRepository } from '../sources.repository.js';
import { newSync, syncParams, syncView, type NewSync, type SyncParams } from '../sources.schemas.js';
import { SyncsRepository } from './syncs.repository.js';
import { Syncs } from './syncs.service.js';

@Controller()
export class SyncsController {
  constructor(
    private readonly sources: SourcesRepository,
    private readonly syncs: SyncsRepository,
    private readonly starter: Syncs,
  ) {}

  @Route('POST /v1/sources/{id}/syncs', {
    id: 'syncs.create',
    summary: 'Page through the shop and tell what receivers have not heard',
    roles: OPERATORS,
    body: newSync,
    reply: syncView,
    status: 202,
  })
  async create({ caller, params, body }: Call<NewSync>) {
    const source = await this.sources.find(caller, params.id);
    if (!canSync(source)) throw conflict(`This cannot be done: ${syncHint(source)}`);
    return this.starter.start(caller, source, body.since, [...new Set(body.kinds)]);
  }

  @Route('GET /v1/sources/{id}/syncs', {
    id: 'syncs.list',
    summary: "A source's syncs, newest first",
    roles: VIEWERS,
    query: pageQuery,
    reply: pageOf(syncView),
  })
  async list({ caller, params, query }: Call<unknown, PageQuery>) {
    return this.syncs.list((await this.sources.find(caller, params.id)).id, query);
  }

  @Route('GET /v1/sources/{id}/syncs/{sync_id}', {
    id: 'syncs.get',
    summary: "A sync's progress",
    roles: VIEWERS,
    params: syncParams,
    reply: syncView,
  })
  async get({ caller, params }: Call<unknown, unknown, SyncParams>) {
    return this.syncs.find((await this.sources.find(caller, params.id)).id, params.sync_id);
  }

  @Route('POST /v1/sources/{id}/syncs/{sync_id}/cancel', {
    id: 'syncs.cancel',
    summary: 'Stop a sync after its current page',
    roles: OPERATORS,
    params: syncParams,
    reply: syncView,
    onRepeat: 'reply',
  })
  async cancel({ caller, params }: Call<unknown, unknown, SyncParams>) {
    return this.starter.cancel(caller, await this.sources.find(caller, params.id), params.sync_id);
  }
}
