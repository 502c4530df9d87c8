import { Module } from '@nestjs/common';
import { AccountsController } from './accounts.controller.js';
import { Accounts } from './accounts.service.js';
import { StoresController } from './stores.controller.js';
import { Stores } from './stores.service.js';

@Module({
  controllers: [AccountsController, StoresController],
  providers: [Accounts, Stores],
  exports: [Accounts, Stores],
})
export class TenantsModule {}
