import { Module } from '@nestjs/common';
import { Payloads } from './payloads.js';

@Module({ providers: [Payloads], exports: [Payloads] })
export class PayloadModule {}
