import { Module } from '@nestjs/common';
import { DatabaseModule } from '#database';
import { KafkaModule } from '#kafka';
import { DirectTasks } from './backlog/direct-tasks.service.js';
import { LogStatus } from './backlog/log-status.service.js';
import { RowWriter } from './backlog/row-writer.service.js';
import { Health } from './health/health.service.js';
import { OpenTasks } from './tasks/open-tasks.service.js';
import { Backpressure } from './lanes/backpressure.service.js';
import { Dispatcher } from './lanes/dispatcher.service.js';
import { Lanes } from './lanes/lanes.service.js';
import { Bypass } from './owner/bypass.service.js';
import { Commands } from './owner/commands.service.js';
import { DeliveriesConsumer } from './owner/deliveries.consumer.js';
import { Drainer } from './owner/drainer.service.js';
import { Feeder } from './owner/feeder.service.js';
import { HandOver } from './owner/hand-over.service.js';
import { HeldConsumer } from './owner/held.consumer.js';
import { LeftRequests } from './owner/left-requests.service.js';
import { LogCheck } from './owner/log-check.service.js';
import { Reviewer } from './owner/reviewer.service.js';
import { ShortCuts } from './owner/short-cuts.service.js';
import { EarlierOwners } from './ownership/earlier-owners.service.js';
import { Leases } from './ownership/leases.service.js';
import { Ownership } from './ownership/ownership.service.js';
import { PayloadModule } from './payload/payload.module.js';
import { DlqRelay } from './retries/dlq-relay.service.js';
import { RetriesConsumer } from './retries/retries.consumer.js';
import { Requests } from './sending/requests.service.js';
import { Settler } from './settling/settler.service.js';

@Module({
  imports: [DatabaseModule, KafkaModule, PayloadModule],
  controllers: [DeliveriesConsumer, HeldConsumer, RetriesConsumer],
  providers: [
    Backpressure,
    Bypass,
    Commands,
    DirectTasks,
    Dispatcher,
    DlqRelay,
    Drainer,
    EarlierOwners,
    Feeder,
    LeftRequests,
    HandOver,
    Health,
    Lanes,
    Leases,
    LogCheck,
    LogStatus,
    OpenTasks,
    Ownership,
    Requests,
    Reviewer,
    RowWriter,
    Settler,
    ShortCuts,
  ],
})
export class DeliveryModule {}
