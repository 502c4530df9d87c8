import { Controller } from '@nestjs/common';
import { canLoad, MessageFault, ShopError, Shops } from '#shops';
import { ADMINS, OPERATORS, VIEWERS } from '../access/caller.js';
import { pageOf } from '../http/fields.js';
import { conflict } from '../http/problem.js';
import { Route, type Call, type QueryCall } from '../http/route.js';
import { SourcesRepository } from './sources.repository.js';
import {
  connectionView,
  newSource,
  sourceChange,
  sourceQuery,
  sourceView,
  type NewSource,
  type SourceChange,
  type SourceQuery,
} from './sources.schemas.js';
import { SourcesService } from './sources.service.js';

/** Whoever sets a source's secret can publish to its stores, so that is for admins alone. */
@Controller()
export class SourcesController {
  constructor(
    private readonly service: SourcesService,
    private readonly sources: SourcesRepository,
    private readonly shops: Shops,
  ) {}

  @Route('POST /v1/sources', {
    id: 'sources.create',
    summary: 'Connect a shop',
    roles: ADMINS,
    body: newSource,
    reply: sourceView,
    status: 201,
  })
  create({ caller, body }: Call<NewSource>) {
    return this.service.create(caller, body);
  }

  @Route('GET /v1/sources', {
    id: 'sources.list',
    summary: 'List sources, newest first',
    roles: VIEWERS,
    query: sourceQuery,
    reply: pageOf(sourceView),
  })
  async list({ caller, query }: QueryCall<SourceQuery>) {
    const page = await this.sources.list(caller, query);
    return { ...page, data: page.data.map((source) => this.service.view(source)) };
  }

  @Route('GET /v1/sources/{id}', {
    id: 'sources.get',
    summary: 'A source, with its counts of messages and failed checks',
    roles: VIEWERS,
    reply: sourceView,
  })
  get({ caller, params }: Call) {
    return this.service.show(caller, params.id);
  }

  @Route('PATCH /v1/sources/{id}', {
    id: 'sources.update',
    summary: 'Change a source',
    roles: ADMINS,
    body: sourceChange,
    reply: sourceView,
  })
  update({ caller, params, body }: Call<SourceChange>) {
    return this.service.update(caller, params.id, body);
  }

  @Route('DELETE /v1/sources/{id}', {
    id: 'sources.delete',
    summary: 'Delete a source, and the messages that still wait for its shop',
    roles: ADMINS,
  })
  async delete({ caller, params }: Call) {
    await this.sources.remove((await this.sources.find(caller, params.id)).id);
  }

  @Route('POST /v1/sources/{id}/test', {
    id: 'sources.test',
    summary: "Test the connection to the shop's API",
    roles: OPERATORS,
    unrecorded: true,
    reply: connectionView,
  })
  async test({ caller, params }: Call) {
    const source = await this.sources.find(caller, params.id);
    if (!canLoad(source)) throw conflict('The source has neither api_url with credentials nor load_url');
    const startedAt = Date.now();
    let error = null;
    try {
      await this.shops.clientOf(source).probe();
    } catch (fault) {
      if (!(fault instanceof ShopError || fault instanceof MessageFault)) throw fault;
      error = fault.message;
    }
    return { ok: error === null, latency_ms: Date.now() - startedAt, error };
  }
}
