import { Module } from '@nestjs/common';
import { LoggedEvents } from './logged-events.js';
import { Payloads } from './payloads.js';

@Module({ providers: [Payloads, LoggedEvents], exports: [Payloads] })
export class PayloadModule {}
