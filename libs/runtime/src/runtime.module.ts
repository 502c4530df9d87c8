import { Module, type DynamicModule, type Type } from '@nestjs/common';
import { CONFIG, type Config } from './config.js';
import { SecretBox } from './secret-box.js';

@Module({})
export class RuntimeModule {
  /** The root of one service's Nest application: its own module, with the config in reach everywhere. */
  static around(service: Type, config: Config): DynamicModule {
    return {
      module: RuntimeModule,
      global: true,
      imports: [service],
      providers: [{ provide: CONFIG, useValue: config }, SecretBox],
      exports: [CONFIG, SecretBox],
    };
  }
}
