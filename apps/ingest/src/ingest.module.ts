import { Module } from '@nestjs/common';
import { DatabaseModule } from '#database';
import { KafkaModule } from '#kafka';
import { Intake } from './events/intake.service.js';
import { Durability } from './http/durability.service.js';
import { EventsRoute } from './http/events.route.js';
import { IngestServer } from './http/ingest.server.js';
import { Publishers } from './http/publishers.service.js';
import { InboxConsumer } from './inbox/inbox.consumer.js';

@Module({
  imports: [DatabaseModule, KafkaModule],
  controllers: [InboxConsumer],
  providers: [Durability, EventsRoute, IngestServer, Intake, Publishers],
})
export class IngestModule {}
