import { Module } from '@nestjs/common';
import { DatabaseModule } from '#database';
import { KafkaModule } from '#kafka';
import { FanoutConsumer } from './fanout.consumer.js';
import { Matching } from './matching/matching.service.js';

@Module({ imports: [DatabaseModule, KafkaModule], controllers: [FanoutConsumer], providers: [Matching] })
export class FanoutModule {}
