import { Module } from '@nestjs/common';
import { EndpointsController } from './endpoints.controller.js';
import { Endpoints } from './endpoints.service.js';
import { TestSender } from './test-sender.service.js';

@Module({ controllers: [EndpointsController], providers: [Endpoints, TestSender], exports: [Endpoints] })
export class EndpointsModule {}
