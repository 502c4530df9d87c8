import { Module } from '@nestjs/common';
import { EndpointsModule } from '../endpoints/endpoints.module.js';
import { KeysController } from './keys.controller.js';
import { Keys } from './keys.service.js';

@Module({ imports: [EndpointsModule], controllers: [KeysController], providers: [Keys] })
export class KeysModule {}
