import { Module } from '@nestjs/common';
import { DatabaseModule, ErasedEntities } from '#database';
import { KafkaModule } from '#kafka';
import { ErasureGate } from './erasure-gate.service.js';
import { FanoutConsumer } from './fanout.consumer.js';
import { Matching } from './matching/matching.service.js';
import { WideEvents } from './wide-events.service.js';

@Module({
  imports: [DatabaseModule, KafkaModule],
  controllers: [FanoutConsumer],
  providers: [WideEvents, ErasedEntities, ErasureGate, Matching],
})
export class FanoutModule {}
