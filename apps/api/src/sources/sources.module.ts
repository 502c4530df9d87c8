import { Module } from '@nestjs/common';
import { CONFIG, VERSION, type Config } from '#runtime';
import { Shops } from '#shops';
import { ConnectController } from './connect/connect.controller.js';
import { Connections } from './connect/connect.service.js';
import { Reconciler } from './syncs/reconciler.service.js';
import { SourcesController } from './sources.controller.js';
import { SourcesRepository } from './sources.repository.js';
import { SourcesService } from './sources.service.js';
import { KnownEntities } from './syncs/known-entities.repository.js';
import { PageReader } from './syncs/page-reader.service.js';
import { ScheduleRepository } from './syncs/schedule.repository.js';
import { Syncs } from './syncs/syncs.service.js';
import { SyncRunner } from './syncs/sync-runner.service.js';
import { SyncsController } from './syncs/syncs.controller.js';
import { SyncsRepository } from './syncs/syncs.repository.js';
import { Checker } from './watch/checker.service.js';
import { GapsRepository } from './watch/gaps.repository.js';
import { SourceHealth } from './watch/health.service.js';
import { WatchLeases } from './watch/leases.service.js';
import { Subscriber } from './watch/subscriber.service.js';
import { WatchRepository } from './watch/watch.repository.js';
import { Watcher } from './watch/watcher.service.js';

const watching = [
  Checker,
  Connections,
  SourceHealth,
  Watcher,
  WatchLeases,
  WatchRepository,
  GapsRepository,
  Subscriber,
];

const shops = {
  provide: Shops,
  inject: [CONFIG],
  useFactory: (config: Config) => new Shops({ ...config, userAgent: `Cartwire/${VERSION}` }),
};

@Module({
  controllers: [ConnectController, SourcesController, SyncsController],
  providers: [
    Reconciler,
    shops,
    SourcesRepository,
    SourcesService,
    KnownEntities,
    PageReader,
    ScheduleRepository,
    SyncRunner,
    Syncs,
    SyncsRepository,
    ...watching,
  ],
  exports: [Connections, SourcesService, SourcesRepository],
})
export class SourcesModule {}
