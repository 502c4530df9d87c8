import { Module } from '@nestjs/common';
import { CatalogueController } from './catalogue.controller.js';
import { CatalogueService } from './catalogue.service.js';
import { VersionUse } from './version-use.service.js';

@Module({ controllers: [CatalogueController], providers: [CatalogueService, VersionUse], exports: [CatalogueService] })
export class CatalogueModule {}
