import { startMicroservice } from '#kafka';
import type { StartService } from '#runtime';
import { FanoutModule } from './fanout.module.js';

export const start: StartService = (config) => startMicroservice(FanoutModule, config);
