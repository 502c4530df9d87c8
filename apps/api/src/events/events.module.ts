import { Module } from '@nestjs/common';
import { EndpointsModule } from '../endpoints/endpoints.module.js';
import { EventBodies } from './event-bodies.service.js';
import { EventPages } from './event-pages.service.js';
import { EventsController } from './events.controller.js';
import { EventsRepository } from './events.repository.js';
import { Events } from './events.service.js';
import { FilterVerdicts } from './filter-verdicts.service.js';
import { Matches } from './matches.service.js';

@Module({
  imports: [EndpointsModule],
  controllers: [EventsController],
  providers: [EventsRepository, EventBodies, EventPages, Events, FilterVerdicts, Matches],
  exports: [Events, EventBodies],
})
export class EventsModule {}
