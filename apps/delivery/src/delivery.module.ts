import { Module } from '@nestjs/common';
import { DatabaseModule } from '#database';
import { KafkaModule } from '#kafka';
import { Drainer } from './backlog/drainer.service.js';
import { HeldConsumer } from './backlog/held.consumer.js';
import { TakenRows } from './backlog/taken-rows.service.js';
import { Health } from './health/health.service.js';
import { DeliveriesConsumer } from './lanes/deliveries.consumer.js';
import { Lanes } from './lanes/lanes.service.js';
import { Ownership } from './lanes/ownership.service.js';
import { PayloadModule } from './payload/payload.module.js';
import { RetriesConsumer } from './retries/retries.consumer.js';
import { Courier } from './sending/courier.service.js';
import { Settler } from './sending/settler.service.js';

@Module({
  imports: [DatabaseModule, KafkaModule, PayloadModule],
  controllers: [DeliveriesConsumer, HeldConsumer, RetriesConsumer],
  providers: [Courier, Drainer, Health, Lanes, Ownership, Settler, TakenRows],
})
export class DeliveryModule {}
