import { setTimeout as sleep } from 'node:timers/promises';
import { Inject, Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { LIMITS } from '#contracts';
import { CONFIG, describeError, log, within, type Config } from '#runtime';
import type { KafkaRecord } from '../consumer/batch.js';
import { readingOf } from '../groups.js';
import { BulkRate } from './bulk-rate.js';
import { StageDelay } from './stage-delay.js';

/** The groups that a live event has to get through. */
export const STAGES = (['ingest.stories', 'fanout', 'delivery', 'held'] as const).map(readingOf);
/** Up to this many events a second are no bulk work: they pass at once, and Kafka is asked nothing. */
export const FREE_EVENTS = 200;
const SLICE_MS = 25;
const SAMPLE_MS = 30;
const ANSWER_MS = 2000;
const IDLE_MS = 1000;
const UNMEASURED_MS = 5000;
/** A large event costs the pipeline as much as several of this size. */
const EVENT_BYTES = 2000;
const DATA_FIELD = Buffer.from('"data"');

/** How many usual events one of this size counts as. */
export const weightOfBytes = (bytes: number): number => Math.max(1, bytes / EVENT_BYTES);

/** About how many events a record is. It may be an array of them, and each of those has the field `data`. */
function weightOf({ value }: KafkaRecord): number {
  if (!value) return 1;
  let events = 0;
  if (value.toString('utf8', 0, 16).trimStart().startsWith('[')) {
    let at = value.indexOf(DATA_FIELD);
    while (at >= 0 && events < LIMITS.eventsPerRequest) {
      events++;
      at = value.indexOf(DATA_FIELD, at + 1);
    }
  }
  return Math.max(events, weightOfBytes(value.length));
}

/** Lets bulk work into the pipeline no faster than its stages take it, so that live events find their queues short. */
@Injectable()
export class Pacer implements OnApplicationShutdown {
  private readonly stages: StageDelay;
  /** Set while bulk work is under way. */
  private rate: BulkRate | undefined;
  private admitted = 0;
  private admittedAt = 0;
  /** The work that the rate has not yet paid for, as of `settledAt`. */
  private debt = 0;
  private settledAt = 0;
  private turn: Promise<unknown> = Promise.resolve();
  /** After Kafka has failed to tell the stages' delay, work passes unpaced until this time. */
  private unmeasuredUntil = 0;
  private liveAt = -Infinity;
  private stopped = false;

  constructor(@Inject(CONFIG) config: Config) {
    this.stages = new StageDelay(config, STAGES);
  }

  /** Call it for an event that is no bulk work. */
  noteLiveEvent(): void {
    if (this.rate) this.liveAt = performance.now();
  }

  /** Resolves when `events` more may be written. Callers take turns, so ask for few at a time. */
  async admit(events = 1): Promise<void> {
    await this.inTurn(() => this.charge(events));
  }

  /** Resolves when some of these records may be handled, with how many of the first. */
  admitRecords(waiting: readonly KafkaRecord[]): Promise<number> {
    return this.admitSome(waiting, weightOf);
  }

  admitSome<Item>(waiting: readonly Item[], weigh: (item: Item) => number): Promise<number> {
    return this.inTurn(() => {
      const slice = this.rate ? (this.rate.perSecond * SLICE_MS) / 1000 : this.isUnmeasured ? Infinity : FREE_EVENTS;
      let [count, weight] = [0, 0];
      while (count < waiting.length && weight < slice) weight += weigh(waiting[count++]!);
      this.charge(weight);
      return count;
    });
  }

  async onApplicationShutdown(): Promise<void> {
    this.stopped = true;
    await within(ANSWER_MS, this.stages.close()).catch(() => undefined);
  }

  private get isUnmeasured(): boolean {
    return performance.now() < this.unmeasuredUntil;
  }

  private inTurn<Result>(take: () => Result): Promise<Result> {
    const taken = this.turn.then(async () => {
      while (this.settle() > 0 && this.rate) await sleep(Math.min(SLICE_MS, (1000 * this.debt) / this.rate.perSecond));
      return take();
    });
    this.turn = taken;
    return taken;
  }

  /** Takes off the debt what the time since the last call has paid, and gives the rest. */
  private settle(): number {
    const now = performance.now();
    const paid = ((now - this.settledAt) * (this.rate?.perSecond ?? FREE_EVENTS)) / 1000;
    // A little may be saved up, so that a timer that fires late costs no work.
    const credit = this.rate ? (this.rate.perSecond * SLICE_MS) / 1000 : 0;
    this.settledAt = now;
    this.debt = Math.max(-credit, this.debt - paid);
    return this.debt;
  }

  private charge(events: number): void {
    if (this.isUnmeasured) return;
    this.debt += events;
    this.admitted += events;
    this.admittedAt = performance.now();
    if (this.rate || this.debt < FREE_EVENTS) return;
    this.rate = new BulkRate();
    void this.follow(this.rate);
  }

  /** Adjusts the rate to the stages' delay for as long as bulk work goes on. */
  private async follow(rate: BulkRate): Promise<void> {
    try {
      while (!this.stopped && (this.settle() > 0 || performance.now() - this.admittedAt < IDLE_MS)) {
        const delayMs = await within(ANSWER_MS, this.stages.read());
        const at = performance.now();
        rate.update({ at, delayMs, admitted: this.admitted - Math.max(0, this.settle()) }, at - this.liveAt < IDLE_MS);
        await sleep(SAMPLE_MS);
      }
    } catch (error) {
      if (!this.stopped)
        log.warn(
          { error: describeError(error) },
          'could not see how far the pipeline is behind; bulk work goes on unpaced',
        );
      this.unmeasuredUntil = performance.now() + UNMEASURED_MS;
    }
    this.rate = undefined;
    this.debt = 0;
  }
}
