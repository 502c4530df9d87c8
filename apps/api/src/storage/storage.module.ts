import { Global, Module, type OnApplicationShutdown } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { dataSourceFor } from '#database';
import { CONFIG, keepTrying, type Config } from '#runtime';
import { AccountRow, EndpointRow, KeyRow, StoreRow } from './entities.js';
import { LogReader } from './log-reader.service.js';
import { SearchIndexRepository } from './search-index.repository.js';
import { SearchIndex } from './search-index.service.js';

const connect = (config: Config) =>
  keepTrying('connect to Postgres', () =>
    dataSourceFor(config, [AccountRow, EndpointRow, KeyRow, StoreRow]).then((source) => source.initialize()),
  );

@Global()
@Module({
  providers: [
    { provide: DataSource, inject: [CONFIG], useFactory: connect },
    LogReader,
    SearchIndex,
    SearchIndexRepository,
  ],
  exports: [DataSource, LogReader, SearchIndex],
})
export class StorageModule implements OnApplicationShutdown {
  constructor(private readonly source: DataSource) {}

  onApplicationShutdown(): Promise<void> {
    return this.source.destroy();
  }
}
