import { startMicroservice } from '#kafka';
import type { StartService } from '#runtime';
import { IngestModule } from './ingest.module.js';

export const start: StartService = (config) => startMicroservice(IngestModule, config);
