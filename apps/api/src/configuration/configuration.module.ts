import { Module } from '@nestjs/common';
import { APP_INTERCEPTOR } from '@nestjs/core';
import { CatalogueModule } from '../catalogue/catalogue.module.js';
import { EndpointsModule } from '../endpoints/endpoints.module.js';
import { SourcesModule } from '../sources/sources.module.js';
import { TenantsModule } from '../tenants/tenants.module.js';
import { Applier } from './applier.service.js';
import { ConfigurationController } from './configuration.controller.js';
import { Exporter } from './exporter.service.js';
import { KIND_PROVIDERS } from './kinds/kinds.js';
import { Saver } from './saver.service.js';
import { UidInterceptor } from './uid.interceptor.js';

@Module({
  imports: [CatalogueModule, EndpointsModule, SourcesModule, TenantsModule],
  controllers: [ConfigurationController],
  providers: [Applier, Exporter, Saver, ...KIND_PROVIDERS, { provide: APP_INTERCEPTOR, useClass: UidInterceptor }],
})
export class ConfigurationModule {}
