import { Module } from '@nestjs/common';
import { BulkController } from '../bulk/bulk.controller.js';
import { Bulk } from '../bulk/bulk.service.js';
import { Selections } from '../bulk/selections.service.js';
import { JobsModule } from '../jobs/jobs.module.js';
import { EndpointsController } from './endpoints.controller.js';
import { Endpoints } from './endpoints.service.js';
import { TestSender } from './test-sender.service.js';

/** Bulk jobs are part of it: they are limited to a caller's endpoints, and deleting an endpoint starts one. */
@Module({
  imports: [JobsModule],
  controllers: [EndpointsController, BulkController],
  providers: [Endpoints, TestSender, Selections, Bulk],
  exports: [Bulk, Endpoints],
})
export class EndpointsModule {}
