import { Controller } from '@nestjs/common';
import { ADMINS, VIEWERS } from '../access/caller.js';
import { refuseChanged } from '../http/read-only-fields.js';
import { pageOf } from '../http/fields.js';
import { Route, type Call, type QueryCall } from '../http/route.js';
import { Connections } from './connect/connect.service.js';
import { SourcesRepository } from './sources.repository.js';
import {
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
    private readonly connections: Connections,
  ) {}

  @Route('POST /v1/sources', {
    id: 'sources.create',
    summary: 'Add a shop as a source',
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
    summary: 'A source, with its health and its counts of messages and failed checks',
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
  async update({ caller, params, body, readOnly }: Call<SourceChange>) {
    if ('platform' in readOnly)
      refuseChanged(readOnly, { platform: (await this.sources.find(caller, params.id)).platform });
    return this.connections.update(caller, params.id, body);
  }

  @Route('DELETE /v1/sources/{id}', {
    id: 'sources.delete',
    summary: 'Delete a source, its webhooks in the shop, and the messages that still wait for its shop',
    roles: ADMINS,
  })
  async delete({ caller, params }: Call) {
    await this.connections.remove(caller, params.id);
  }
}
