import { Module } from '@nestjs/common';
import { APP_FILTER } from '@nestjs/core';
import { DatabaseModule } from '#database';
import { KafkaModule } from '#kafka';
import { AccessModule } from './access/access.module.js';
import { ChangesModule } from './changes/changes.module.js';
import { ProblemFilter } from './http/problem.filter.js';
import { StorageModule } from './storage/storage.module.js';

@Module({
  imports: [DatabaseModule, KafkaModule, StorageModule, AccessModule, ChangesModule],
  providers: [{ provide: APP_FILTER, useClass: ProblemFilter }],
})
export class ApiModule {}
