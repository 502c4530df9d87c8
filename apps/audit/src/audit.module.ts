import { Module } from '@nestjs/common';
import { DatabaseModule } from '#database';
import { KafkaModule } from '#kafka';
import { LogWriter } from './projection/log-writer.service.js';
import { ProjectionConsumer } from './projection/projection.consumer.js';
import { Stats } from './projection/stats.service.js';

@Module({ imports: [DatabaseModule, KafkaModule], controllers: [ProjectionConsumer], providers: [LogWriter, Stats] })
export class AuditModule {}
