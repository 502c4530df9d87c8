import { Module } from '@nestjs/common';
import { DatabaseModule } from '#database';
import { KafkaModule } from '#kafka';
import { Intake } from './events/intake.service.js';
import { Rejections } from './events/rejections.service.js';
import { Durability } from './http/durability.service.js';
import { EventsRoute } from './http/events.route.js';
import { IngestServer } from './http/ingest.server.js';
import { Publishers } from './http/publishers.service.js';
import { InboxConsumer } from './inbox/inbox.consumer.js';
import { Inbox } from './inbox/inbox.service.js';
import { Filler } from './loads/filler.service.js';
import { Loader } from './loads/loader.service.js';
import { Activity } from './sources/activity.service.js';
import { RegistrationsRepository } from './sources/registrations.repository.js';
import { ShopwareHandshake } from './sources/shopware-handshake.service.js';
import { SourceConsumers } from './sources/source-consumers.service.js';
import { SourceIntake } from './sources/source-intake.service.js';
import { SourcesRoute } from './sources/sources.route.js';

@Module({
  imports: [DatabaseModule, KafkaModule],
  controllers: [InboxConsumer],
  providers: [
    Activity,
    Durability,
    EventsRoute,
    Filler,
    Inbox,
    IngestServer,
    Intake,
    Loader,
    Publishers,
    RegistrationsRepository,
    Rejections,
    ShopwareHandshake,
    SourceConsumers,
    SourceIntake,
    SourcesRoute,
  ],
})
export class IngestModule {}
