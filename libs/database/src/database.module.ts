import { Global, Module } from '@nestjs/common';
import { PartitionCounts } from '#contracts';
import { Database } from './database.js';
import { ErasureKey } from './erasure/erasure-key.js';
import { Notifications } from './notifications.js';
import { KeyUses } from './settings/key-uses.js';
import { Settings } from './settings/settings.js';

@Global()
@Module({
  providers: [
    Database,
    ErasureKey,
    KeyUses,
    Notifications,
    Settings,
    { provide: PartitionCounts, useExisting: Settings },
  ],
  exports: [Database, ErasureKey, KeyUses, Notifications, Settings, PartitionCounts],
})
export class DatabaseModule {}
