import { Module } from '@nestjs/common';
import { ErasedEntities } from '#database';
import { LoggedEvents } from './logged-events.js';
import { Payloads } from './payloads.js';

@Module({ providers: [ErasedEntities, Payloads, LoggedEvents], exports: [Payloads] })
export class PayloadModule {}
