import { Module } from '@nestjs/common';
import { RejectedConsumer } from './rejected.consumer.js';

@Module({ controllers: [RejectedConsumer] })
export class RejectedModule {}
