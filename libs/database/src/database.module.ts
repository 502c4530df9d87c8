import { Global, Module } from '@nestjs/common';
import { PartitionCounts } from '#contracts';
import { Database } from './database.js';
import { Notifications } from './notifications.js';
import { Settings } from './settings/settings.js';

@Global()
@Module({
  providers: [Database, Notifications, Settings, { provide: PartitionCounts, useExisting: Settings }],
  exports: [Database, Notifications, Settings, PartitionCounts],
})
export class DatabaseModule {}
