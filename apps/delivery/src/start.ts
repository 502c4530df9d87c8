import { startMicroservice } from '#kafka';
import type { StartService } from '#runtime';
import { DeliveryModule } from './delivery.module.js';

export const start: StartService = (config) => startMicroservice(DeliveryModule, config);
