import { Global, Module } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { AccessGuard } from './access.guard.js';
import { AccessRepository } from './access.repository.js';
import { Authenticator } from './authenticator.service.js';
import { Scopes } from './scopes.service.js';
import { SessionController } from './session.controller.js';

@Global()
@Module({
  controllers: [SessionController],
  providers: [AccessRepository, Authenticator, Scopes, { provide: APP_GUARD, useClass: AccessGuard }],
  exports: [AccessRepository, Authenticator, Scopes],
})
export class AccessModule {}
