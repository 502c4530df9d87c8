import { LIMITS, type EndpointTemplate } from '#contracts';
import { renderTemplate, TemplateBusyError, TemplateError } from '#webhook';
import type { Job } from '../jobs/job.js';
import { PayloadFault } from './payload-fault.js';

const MOST_BYTES = { ofStore: 32 << 20, ofAll: 128 << 20 };

/** Lanes count a job's memory by its event, which is near enough for a rendered body of up to this size. */
const uncountedBytes = ({ event }: Job): number => 2 * event.body.length + 1024;

function fail(error: unknown): never {
  if (error instanceof TemplateError) throw new PayloadFault('template_error', `The template fails: ${error.message}`);
  if (error instanceof TemplateBusyError) throw new PayloadFault('template_busy', `It has to wait: ${error.message}`);
  throw error;
}

/** Renders templates, and bounds the memory of those that make much of a small event. */
export class Renderings {
  private readonly ofJob = new WeakMap<Job, number>();
  private readonly ofStore = new Map<string, number>();
  private ofAll = 0;

  /** Call {@link release} once the body has been sent. */
  render(template: EndpointTemplate, job: Job, envelope: Buffer): Buffer | Promise<Buffer> {
    try {
      const body = renderTemplate(template, envelope, job.event.store_id);
      return Buffer.isBuffer(body) ? this.keep(job, body) : body.then((body) => this.keep(job, body)).catch(fail);
    } catch (error) {
      return fail(error);
    }
  }

  release(job: Job): void {
    const bytes = this.ofJob.get(job);
    if (bytes === undefined) return;
    this.ofJob.delete(job);
    this.count(job, -bytes);
  }

  private keep(job: Job, body: Buffer): Buffer {
    if (body.length <= uncountedBytes(job)) return body;
    // Once all together have their limit, each store still gets room for one body.
    const room = this.ofAll < MOST_BYTES.ofAll ? MOST_BYTES.ofStore : LIMITS.loggedBodyBytes;
    if ((this.ofStore.get(job.event.store_id) ?? 0) + body.length > room)
      throw new TemplateBusyError('too many large results are being sent');
    this.ofJob.set(job, body.length);
    this.count(job, body.length);
    return body;
  }

  private count({ event: { store_id } }: Job, bytes: number): void {
    const total = (this.ofStore.get(store_id) ?? 0) + bytes;
    if (total > 0) this.ofStore.set(store_id, total);
    else this.ofStore.delete(store_id);
    this.ofAll += bytes;
  }
}
