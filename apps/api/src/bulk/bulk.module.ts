import { Module } from '@nestjs/common';
import { EndpointsModule } from '../endpoints/endpoints.module.js';
import { JobsModule } from '../jobs/jobs.module.js';
import { BulkController } from './bulk.controller.js';
import { Bulk } from './bulk.service.js';

@Module({ imports: [EndpointsModule, JobsModule], controllers: [BulkController], providers: [Bulk] })
export class BulkModule {}
