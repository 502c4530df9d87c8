import { Module } from '@nestjs/common';
import { DatabaseModule, ErasedEntities } from '#database';
import { KafkaModule } from '#kafka';
import { Intake } from './events/intake.service.js';
import { Rejections } from './events/rejections.service.js';
import { Durability } from './http/durability.service.js';
import { EventsRoute } from './http/events.route.js';
import { IngestServer } from './http/ingest.server.js';
import { Publishers } from './http/publishers.service.js';
import { InboxConsumer } from './inbox/inbox.consumer.js';
import { Inbox } from './inbox/inbox.service.js';
import { Resubmissions } from './inbox/resubmissions.service.js';
import { SourceInboxes } from './inbox/source-inboxes.service.js';
import { Loader } from './loads/loader.service.js';
import { Loads } from './loads/loads.service.js';
import { LoadsRepository } from './loads/loads.repository.js';
import { Activity } from './sources/activity.service.js';
import { RegistrationsRepository } from './sources/registrations.repository.js';
import { ShopwareHandshake } from './sources/shopware-handshake.service.js';
import { SourceIntake } from './sources/source-intake.service.js';
import { SourcesRoute } from './sources/sources.route.js';
import { ErasedStories } from './stories/erased-stories.service.js';
import { LoggedStories } from './stories/logged-stories.service.js';
import { StoriesConsumer } from './stories/stories.consumer.js';
import { StoriesRepository } from './stories/stories.repository.js';
import { StoryEvents } from './stories/story-events.service.js';

@Module({
  imports: [DatabaseModule, KafkaModule],
  controllers: [InboxConsumer, StoriesConsumer],
  providers: [
    Activity,
    Durability,
    ErasedEntities,
    ErasedStories,
    EventsRoute,
    Inbox,
    IngestServer,
    Intake,
    Loader,
    Loads,
    LoadsRepository,
    LoggedStories,
    Publishers,
    RegistrationsRepository,
    Rejections,
    Resubmissions,
    ShopwareHandshake,
    SourceInboxes,
    SourceIntake,
    SourcesRoute,
    StoriesRepository,
    StoryEvents,
  ],
})
export class IngestModule {}
