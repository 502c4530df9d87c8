import { Controller } from '@nestjs/common';
import { TEMPLATE_STARTERS } from '#contracts';
import { OPERATORS_AND_PORTAL } from '../access/caller.js';
import { Endpoints } from '../endpoints/endpoints.service.js';
import { Route, type Call } from '../http/route.js';
import { Previews } from './previews.service.js';
import { bodyPreviewRequest, bodyPreview, starterList, type BodyPreviewRequest } from './templates.schemas.js';

/** None of it is for viewers: with a template of their own they could spell out what is masked. */
@Controller()
export class TemplatesController {
  constructor(
    private readonly endpoints: Endpoints,
    private readonly previews: Previews,
  ) {}

  @Route('POST /v1/endpoints/{id}/preview', {
    id: 'endpoints.preview',
    summary: 'The body that an endpoint would be sent for an event. Nothing is sent or saved',
    roles: OPERATORS_AND_PORTAL,
    body: bodyPreviewRequest,
    reply: bodyPreview,
  })
  async preview({ caller, params, body }: Call<BodyPreviewRequest>) {
    return this.previews.of(caller, body, await this.endpoints.find(caller, params.id));
  }

  @Route('POST /v1/templates/preview', {
    id: 'templates.preview',
    summary: 'The same for an endpoint that is not added yet',
    roles: OPERATORS_AND_PORTAL,
    body: bodyPreviewRequest,
    reply: bodyPreview,
  })
  previewNew({ caller, body }: Call<BodyPreviewRequest>) {
    return this.previews.of(caller, body);
  }

  @Route('GET /v1/templates/starters', {
    id: 'templates.list_starters',
    summary: 'Templates to begin with',
    roles: OPERATORS_AND_PORTAL,
    reply: starterList,
  })
  listStarters() {
    return { data: [...TEMPLATE_STARTERS] };
  }
}
