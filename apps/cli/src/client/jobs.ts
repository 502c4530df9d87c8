import { setTimeout as sleep } from 'node:timers/promises';
import type { Schemas } from '#client';
import type { Api } from './api.js';
import { Progress } from './output.js';

/** Shows a job's progress until it ends. `items` words a count of what it goes through. */
export async function follow(
  api: Api,
  started: Schemas['Job'],
  items: (count: number) => string,
): Promise<Schemas['Job']> {
  const progress = new Progress();
  let job = started;
  try {
    while (job.status === 'running') {
      const trouble = job.error ? ` (trying again after: ${job.error})` : '';
      const total = Math.max(job.total, job.processed);
      progress.show(`${job.id}: ${job.processed.toLocaleString('en')} of ${items(total)}${trouble}`);
      await sleep(250);
      job = await api.get('/v1/jobs/{id}', { id: job.id });
    }
    return job;
  } finally {
    progress.clear();
  }
}
