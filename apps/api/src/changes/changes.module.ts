import { Module } from '@nestjs/common';
import { APP_INTERCEPTOR } from '@nestjs/core';
import { ChangesController } from './changes.controller.js';
import { ChangesInterceptor } from './changes.interceptor.js';
import { ChangesRepository } from './changes.repository.js';

@Module({
  controllers: [ChangesController],
  providers: [ChangesRepository, { provide: APP_INTERCEPTOR, useClass: ChangesInterceptor }],
})
export class ChangesModule {}
