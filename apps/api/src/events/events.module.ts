import { Module } from '@nestjs/common';
import { ErasedEntities } from '#database';
import { DeliveriesModule } from '../deliveries/deliveries.module.js';
import { EndpointsModule } from '../endpoints/endpoints.module.js';
import { EventBodies } from './event-bodies.service.js';
import { EventPages } from './event-pages.service.js';
import { EventsController } from './events.controller.js';
import { EventsRepository } from './events.repository.js';
import { Events } from './events.service.js';
import { FilterOutcomes } from './filter-outcomes.service.js';
import { Matches } from './matches.service.js';
import { Stories } from './story/stories.service.js';

@Module({
  imports: [DeliveriesModule, EndpointsModule],
  controllers: [EventsController],
  providers: [ErasedEntities, EventsRepository, EventBodies, EventPages, Events, FilterOutcomes, Matches, Stories],
  exports: [Events, EventBodies],
})
export class EventsModule {}
