import { Module } from '@nestjs/common';
import { APP_FILTER } from '@nestjs/core';
import { DatabaseModule } from '#database';
import { KafkaModule } from '#kafka';
import { AccessModule } from './access/access.module.js';
import { BackfillModule } from './backfill/backfill.module.js';
import { CatalogueModule } from './catalogue/catalogue.module.js';
import { ChangesModule } from './changes/changes.module.js';
import { ConfigurationModule } from './configuration/configuration.module.js';
import { DeliveriesModule } from './deliveries/deliveries.module.js';
import { EndpointsModule } from './endpoints/endpoints.module.js';
import { EventsModule } from './events/events.module.js';
import { ProblemFilter } from './http/problem.filter.js';
import { IdempotencyModule } from './idempotency/idempotency.module.js';
import { InstallationModule } from './installation/installation.module.js';
import { JobsModule } from './jobs/jobs.module.js';
import { KeysModule } from './keys/keys.module.js';
import { OverviewModule } from './overview/overview.module.js';
import { PrivacyModule } from './privacy/privacy.module.js';
import { RejectedModule } from './rejected/rejected.module.js';
import { SourcesModule } from './sources/sources.module.js';
import { StorageModule } from './storage/storage.module.js';
import { TemplatesModule } from './templates/templates.module.js';
import { TenantsModule } from './tenants/tenants.module.js';

@Module({
  imports: [
    DatabaseModule,
    KafkaModule,
    StorageModule,
    AccessModule,
    IdempotencyModule,
    JobsModule,

    OverviewModule,
    InstallationModule,
    RejectedModule,
    PrivacyModule,
    EndpointsModule,
    BackfillModule,
    TenantsModule,
    KeysModule,
    EventsModule,
    TemplatesModule,
    DeliveriesModule,
    ChangesModule,
    CatalogueModule,
    SourcesModule,
    ConfigurationModule,
  ],
  providers: [{ provide: APP_FILTER, useClass: ProblemFilter }],
})
export class ApiModule {}
