import { Module } from '@nestjs/common';
import { EndpointsModule } from '../endpoints/endpoints.module.js';
import { DeliveriesController } from './deliveries.controller.js';
import { DeliveriesRepository } from './deliveries.repository.js';
import { Deliveries } from './deliveries.service.js';

@Module({
  imports: [EndpointsModule],
  controllers: [DeliveriesController],
  providers: [DeliveriesRepository, Deliveries],
  exports: [Deliveries],
})
export class DeliveriesModule {}
