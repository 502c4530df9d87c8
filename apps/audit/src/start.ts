import { startMicroservice } from '#kafka';
import type { StartService } from '#runtime';
import { AuditModule } from './audit.module.js';

export const start: StartService = (config) => startMicroservice(AuditModule, config);
