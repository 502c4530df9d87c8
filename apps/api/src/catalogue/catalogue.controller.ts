import { Controller } from '@nestjs/common';
import { ADMINS, EVERYONE } from '../access/caller.js';
import { pageOf } from '../http/fields.js';
import { writtenMember } from '../http/input.js';
import { Route, type Call, type QueryCall } from '../http/route.js';
import {
  eventTypeView,
  newVersion,
  typeQuery,
  versionParams,
  versionPatch,
  type NewVersion,
  type TypeQuery,
  type VersionParams,
  type VersionPatch,
} from './catalogue.schemas.js';
import { CatalogueService } from './catalogue.service.js';

const writtenExample = ({ body, request }: Pick<Call<{ example?: unknown }>, 'body' | 'request'>) =>
  body.example === undefined ? undefined : writtenMember(request.body as Buffer, 'example');

@Controller()
export class CatalogueController {
  constructor(private readonly catalogue: CatalogueService) {}

  @Route('GET /v1/event-types', {
    id: 'event_types.list',
    summary: 'Every version of every event type, by name',
    roles: EVERYONE,
    query: typeQuery,
    reply: pageOf(eventTypeView),
  })
  list({ query }: QueryCall<TypeQuery>) {
    return this.catalogue.list(query);
  }

  @Route('POST /v1/event-types', {
    id: 'event_types.create',
    summary: 'Add an event type, or the next version of one',
    roles: ADMINS,
    unlimited: true,
    body: newVersion,
    reply: eventTypeView,
    status: 201,
  })
  create({ caller, body, request }: Call<NewVersion>) {
    const schema = writtenMember(request.body as Buffer, 'schema');
    return this.catalogue.add(caller, body, { schema, example: writtenExample({ body, request }) });
  }

  @Route('GET /v1/event-types/{type}/versions/{version}', {
    id: 'event_types.get',
    summary: 'One version of an event type',
    roles: EVERYONE,
    params: versionParams,
    reply: eventTypeView,
  })
  get({ params }: Call<unknown, unknown, VersionParams>) {
    return this.catalogue.get(params);
  }

  @Route('PATCH /v1/event-types/{type}/versions/{version}', {
    id: 'event_types.update',
    summary: "Change a version's description, example or downgrade. Its schema never changes",
    roles: ADMINS,
    unlimited: true,
    params: versionParams,
    body: versionPatch,
    reply: eventTypeView,
  })
  update({ caller, params, body, readOnly, request }: Call<VersionPatch, unknown, VersionParams>) {
    return this.catalogue.update(caller, params, body, writtenExample({ body, request }), readOnly);
  }

  @Route('DELETE /v1/event-types/{type}/versions/{version}', {
    id: 'event_types.delete',
    summary: 'Withdraw the newest version of an event type, unless it is in use',
    roles: ADMINS,
    unlimited: true,
    params: versionParams,
  })
  remove({ caller, params }: Call<unknown, unknown, VersionParams>) {
    return this.catalogue.withdraw(caller, params);
  }
}
