import { Module } from '@nestjs/common';
import { EndpointsModule } from '../endpoints/endpoints.module.js';
import { JobsModule } from '../jobs/jobs.module.js';
import { BackfillController } from './backfill.controller.js';
import { Backfill } from './backfill.service.js';

@Module({ imports: [EndpointsModule, JobsModule], controllers: [BackfillController], providers: [Backfill] })
export class BackfillModule {}
