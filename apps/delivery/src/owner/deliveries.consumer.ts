import { setTimeout as sleep } from 'node:timers/promises';
import { Controller } from '@nestjs/common';
import type { Delivery } from '#contracts';
import { Settings } from '#database';
import { Consume, KafkaTransport, noteOf, Producer, readingOf, unpack, type Batch, type KafkaRecord } from '#kafka';
import { BackgroundQueue } from '#runtime';
import { copyBodies, taskOf, PendingCommit, type Task } from '../tasks/task.js';
import { OpenTasks } from '../tasks/open-tasks.service.js';
import { Backpressure } from '../lanes/backpressure.service.js';
import { Lanes } from '../lanes/lanes.service.js';
import { DELIVERY_GROUP } from '../ownership/ownership.service.js';
import { Settler } from '../settling/settler.service.js';
import type { Input } from '../state/delivery-state.js';
import { HandOver } from './hand-over.service.js';
import { LogCheck } from './log-check.service.js';

/** A record with this many deliveries joins the lanes in the background. */
const WIDE_TASKS = 1000;
const TASKS_PER_SLICE = 200;
const MOST_BACKGROUND_TASKS = 25_000;

/**
 * An unordered delivery enters this service here or by the `ShortCuts`, and an ordered one at the `HeldConsumer`. It
 * becomes a task and waits in its endpoint's `Lane`; the `Dispatcher` sends it, and the `Settler` writes the outcome.
 * Sends finish out of order, so a record is committed once its last task is settled.
 */
@Controller()
export class DeliveriesConsumer {
  private handling: Promise<void> = Promise.resolve();
  private readonly background = new BackgroundQueue();

  constructor(
    private readonly settings: Settings,
    private readonly producer: Producer,
    private readonly logCheck: LogCheck,
    private readonly tasks: OpenTasks,
    private readonly lanes: Lanes,
    private readonly backpressure: Backpressure,
    private readonly settler: Settler,
    private readonly handOver: HandOver,
    transport: KafkaTransport,
  ) {
    transport.watch(DELIVERY_GROUP, {
      assigned: (partitions) => handOver.takeOver(partitions),
      handOver: async () => {
        await this.handling.catch(() => undefined);
        await this.background.done;
        await handOver.giveUp();
      },
    });
  }

  @Consume({ ...readingOf(DELIVERY_GROUP), highVolume: true })
  handle(batch: Batch): Promise<void> {
    this.handling = this.enqueue(batch);
    return this.handling;
  }

  private async enqueue(batch: Batch): Promise<void> {
    await this.handOver.ready;
    const packs: [KafkaRecord, Delivery[]][] = [];
    // Records go by time. Taking one partition after another would leave the later partitions' lanes idle.
    for (const record of batch.records.toSorted((a, b) => a.timestamp - b.timestamp)) {
      const pack = await unpack(record, this.producer);
      if (pack?.kind === 'deliveries' && pack.items.length > 0) packs.push([record, pack.items]);
      else this.handOver.learnOfEnds(noteOf(record));
    }
    const all = packs.flatMap(([, deliveries]) => deliveries);
    await this.confirmSettings(all);
    // The tasks are opened before the log is asked, so that a command which comes after its answer finds them.
    const opened = packs.map(([record, deliveries]) => this.open(deliveries, batch.deferCommit(record)));
    const checked = await this.logCheck.inputsFor(packs);

    for (const tasks of opened) {
      const queuedAt = Date.now();
      const ready: Task[] = [];
      for (const [delivery, task] of tasks) {
        task.queuedAt = queuedAt;
        this.backpressure.count(task);
        const input = checked.get(delivery);
        if (input && !task.settled) this.applyCheck(task, input);
        if (!task.settled) ready.push(task);
      }
      if (ready.length < WIDE_TASKS) this.lanes.add(ready);
      else await this.addInBackground(ready);
      while (this.settler.full && !batch.signal.aborted) await sleep(5);
      await this.backpressure.room(batch.signal);
    }
  }

  private open(deliveries: readonly Delivery[], releaseRecord: () => void): [Delivery, Task][] {
    copyBodies(deliveries);
    const pendingCommit = new PendingCommit(deliveries.length, releaseRecord);
    const now = Date.now();
    return deliveries.map((delivery) => {
      const task = taskOf(delivery, pendingCommit, now);
      this.tasks.open(task);
      return [delivery, task];
    });
  }

  /** An event with thousands of endpoints joins their lanes a slice at a time, so that later events can pass it. */
  private async addInBackground(tasks: readonly Task[]): Promise<void> {
    if (this.background.waiting > MOST_BACKGROUND_TASKS) await this.background.done;
    this.background.add(tasks.length, async () => {
      for (let start = 0; start < tasks.length; start += TASKS_PER_SLICE) {
        await sleep(1);
        this.lanes.add(tasks.slice(start, start + TASKS_PER_SLICE).filter(({ settled }) => !settled));
      }
    });
  }

  private async confirmSettings(deliveries: readonly Delivery[]): Promise<void> {
    const { version } = this.settings;
    // A lower version can be the newer one, after a restore.
    if (deliveries.some(({ settings_version }) => settings_version !== version)) await this.settings.confirm();
  }

  private applyCheck(task: Task, input: Input): void {
    if (input.type === 'stopped') return this.settler.settle(task, input);
    this.settler.advance(task, input);
    if (task.state.name !== 'waiting') this.settler.finish(task);
  }
}
