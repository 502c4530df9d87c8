import { LIMITS, type EndpointTemplate } from '#contracts';
import { renderTemplate, TemplateBusyError, TemplateError } from '#webhook';
import type { Task } from '../tasks/task.js';
import { PayloadFault } from './payload-fault.js';

const MOST_BYTES = { ofStore: 32 << 20, ofAll: 128 << 20 };

/** Lanes count a task's memory by its event, which is near enough for a rendered body of up to this size. */
const uncountedBytes = ({ event }: Task): number => 2 * event.body.length + 1024;

function fail(error: unknown): never {
  if (error instanceof TemplateError) throw new PayloadFault('template_error', `The template fails: ${error.message}`);
  if (error instanceof TemplateBusyError) throw new PayloadFault('template_busy', `It has to wait: ${error.message}`);
  throw error;
}

/** Renders templates, and bounds the memory of those that make much of a small event. */
export class Renderings {
  private readonly ofTask = new WeakMap<Task, number>();
  private readonly ofStore = new Map<string, number>();
  private ofAll = 0;

  /** Call {@link release} once the body has been sent. */
  render(template: EndpointTemplate, task: Task, envelope: Buffer): Buffer | Promise<Buffer> {
    try {
      const body = renderTemplate(template, envelope, task.event.store_id);
      return Buffer.isBuffer(body) ? this.keep(task, body) : body.then((body) => this.keep(task, body)).catch(fail);
    } catch (error) {
      return fail(error);
    }
  }

  release(task: Task): void {
    const bytes = this.ofTask.get(task);
    if (bytes === undefined) return;
    this.ofTask.delete(task);
    this.count(task, -bytes);
  }

  private keep(task: Task, body: Buffer): Buffer {
    if (body.length <= uncountedBytes(task)) return body;
    // Once all together have their limit, each store still gets room for one body.
    const room = this.ofAll < MOST_BYTES.ofAll ? MOST_BYTES.ofStore : LIMITS.loggedBodyBytes;
    if ((this.ofStore.get(task.event.store_id) ?? 0) + body.length > room)
      throw new TemplateBusyError('too many large results are being sent');
    this.ofTask.set(task, body.length);
    this.count(task, body.length);
    return body;
  }

  private count({ event: { store_id } }: Task, bytes: number): void {
    const total = (this.ofStore.get(store_id) ?? 0) + bytes;
    if (total > 0) this.ofStore.set(store_id, total);
    else this.ofStore.delete(store_id);
    this.ofAll += bytes;
  }
}
