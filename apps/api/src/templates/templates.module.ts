import { Module } from '@nestjs/common';
import { EndpointsModule } from '../endpoints/endpoints.module.js';
import { EventsModule } from '../events/events.module.js';
import { Previews } from './previews.service.js';
import { TemplatesController } from './templates.controller.js';

@Module({ imports: [EndpointsModule, EventsModule], controllers: [TemplatesController], providers: [Previews] })
export class TemplatesModule {}
