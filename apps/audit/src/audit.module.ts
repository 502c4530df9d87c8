import { Module } from '@nestjs/common';
import { DatabaseModule } from '#database';
import { KafkaModule } from '#kafka';
import { CatchUp } from './catch-up/catch-up.service.js';
import { WaitingJobs } from './catch-up/waiting-jobs.service.js';
import { Eraser } from './erasure/eraser.service.js';
import { GaugesModule } from './gauges/gauges.module.js';
import { NoticesModule } from './notices/notices.module.js';
import { LogWriter } from './projection/log-writer.service.js';
import { ProjectionConsumer } from './projection/projection.consumer.js';
import { Stats } from './projection/stats.service.js';
import { Recovery } from './recovery/recovery.service.js';
import { RejectedModule } from './rejected/rejected.module.js';
import { RetentionModule } from './retention/retention.module.js';
import { Indexer } from './search/indexer.service.js';
import { WrittenBatches } from './search/written-batches.service.js';
import { StoriesStart } from './upgrade/stories-start.service.js';

@Module({
  imports: [DatabaseModule, KafkaModule, GaugesModule, NoticesModule, RejectedModule, RetentionModule],
  controllers: [ProjectionConsumer],
  providers: [CatchUp, Eraser, Indexer, LogWriter, Recovery, Stats, StoriesStart, WaitingJobs, WrittenBatches],
})
export class AuditModule {}
