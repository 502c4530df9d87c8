import { Controller, Inject } from '@nestjs/common';
import { CONFIG, VERSION, type Config } from '#runtime';
import { ADMINS, OPERATORS, VIEWERS_AND_PORTAL } from '../access/caller.js';
import { refuseChanged } from '../http/read-only-fields.js';
import { Route, type Call } from '../http/route.js';
import { InstallationRepository } from './installation.repository.js';
import { installationPatch, installationView, resealView, type InstallationPatch } from './installation.schemas.js';

@Controller()
export class InstallationController {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly installation: InstallationRepository,
  ) {}

  @Route('GET /v1/installation', {
    id: 'installation.get',
    summary: 'The version, the pause switch and what the operator has set',
    roles: VIEWERS_AND_PORTAL,
    reply: installationView,
  })
  async get({ request }: Call) {
    const { ingestUrl, ingestPort, retentionDays, kafkaRetentionDays } = this.config;
    return {
      version: VERSION,
      paused: await this.installation.isPaused(),
      ingest_url: ingestUrl ?? `http://${request.hostname}:${ingestPort}`,
      retention_days: retentionDays,
      kafka_retention_days: kafkaRetentionDays,
    };
  }

  @Route('PATCH /v1/installation', {
    id: 'installation.update',
    summary: 'Pause or resume all deliveries',
    roles: OPERATORS,
    unlimited: true,
    body: installationPatch,
    reply: installationView,
  })
  async update(call: Call<InstallationPatch>) {
    const { ingest_url, retention_days, kafka_retention_days } = await this.get(call);
    refuseChanged(call.readOnly, { ingest_url, retention_days, kafka_retention_days });
    await this.installation.setPaused(call.caller, call.body.paused);
    return this.get(call);
  }

  @Route('POST /v1/installation/reseal', {
    id: 'installation.reseal',
    summary: 'Encrypt every stored secret under the current encryption key',
    roles: ADMINS,
    unlimited: true,
    reply: resealView,
    onRepeat: 'reply',
  })
  async reseal({ caller }: Call) {
    return { resealed: await this.installation.reseal(caller) };
  }
}
