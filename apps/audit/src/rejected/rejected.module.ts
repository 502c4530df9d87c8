import { Module } from '@nestjs/common';
import { ErasedEntities } from '#database';
import { ReturnedRejections } from '../erasure/returned-rejections.service.js';
import { RejectedConsumer } from './rejected.consumer.js';

@Module({ controllers: [RejectedConsumer], providers: [ErasedEntities, ReturnedRejections] })
export class RejectedModule {}
