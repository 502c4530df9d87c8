import { Controller } from '@nestjs/common';
import { LIMITS } from '#contracts';
import { ADMINS } from '../access/caller.js';
import { writtenMember } from '../http/input.js';
import { Route, type Call } from '../http/route.js';
import { Applier } from './applier.service.js';
import { applyRequest, applyView, configurationView, type ApplyRequest } from './configuration.schemas.js';
import { Exporter } from './exporter.service.js';

@Controller()
export class ConfigurationController {
  constructor(
    private readonly exporter: Exporter,
    private readonly applier: Applier,
  ) {}

  @Route('GET /v1/configuration', {
    id: 'configuration.export',
    summary: 'All accounts, stores, types, sources and endpoints, with their secrets masked',
    roles: ADMINS,
    unlimited: true,
    reply: configurationView,
  })
  export({ caller }: Call) {
    return this.exporter.export(caller);
  }

  @Route('POST /v1/configuration/apply', {
    id: 'configuration.apply',
    summary: 'Make the set-up match a configuration, wholly or not at all, and tell the difference',
    roles: ADMINS,
    unlimited: true,
    body: applyRequest,
    bodyBytes: LIMITS.requestBytes,
    reply: applyView,
    onRepeat: 'reply',
  })
  apply({ caller, body, request }: Call<ApplyRequest>) {
    return this.applier.apply(caller, writtenMember(request.body as Buffer, 'configuration'), body);
  }
}
