import { Module } from '@nestjs/common';
import { JobsModule } from '../jobs/jobs.module.js';
import { TenantsModule } from '../tenants/tenants.module.js';
import { ErasureController } from './erasure.controller.js';
import { Erasure } from './erasure.service.js';

@Module({ imports: [JobsModule, TenantsModule], controllers: [ErasureController], providers: [Erasure] })
export class PrivacyModule {}
