import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { eventually, type Installation } from '../../test/rig/index.js';
import { ask, createAll, range, untilLogged } from '../load/endpoints.js';
import { orderMaker, orderNumbers } from '../load/orders.js';
import { openSink, type Sink, type SinkRequest } from '../load/sink.js';
import { byHttp, type OpenWay, type Way } from './ways.js';

export interface Shape {
  stores: number;
  endpointsPerStore: number;
  /** Whether an event goes to every endpoint of its store, or to one. */
  toAll: boolean;
  bytes: number;
  entities: number;
  way: OpenWay;
  /** Further fields of each endpoint. */
  options: object;
  /** Further fields of each store's first endpoint. */
  firstOptions?: object;
  certificate?: { cert: string; key: string };
}

export interface Result {
  perSecond: number;
  p50: number;
  p99: number;
}

const PLAIN: Shape = {
  stores: 10,
  endpointsPerStore: 1,
  toAll: false,
  bytes: 1000,
  entities: Infinity,
  way: byHttp(),
  options: {},
};
const UNDELIVERED_BYTES = 10e6;

/** Endpoints, their receivers, and a shop that publishes to them. */
export class Trial {
  /** How an endpoint's receiver answers: with a status, or with undefined never. Only a 200 counts as arrived. */
  statusOf: (endpoint: number) => number | undefined = () => 200;
  answerMs = 0;
  endpointIds: string[] = [];
  /** By order number. They count from 1, since a shop's id 0 is refused. */
  private readonly sentAt: number[] = [0];
  private latencies: number[] = [];
  private countFrom = 0;
  private delivered = 0;
  private lastHead = '';
  private sink!: Sink;
  private way!: Way;
  private readonly orderOf: (number: number) => string;
  private readonly fanout: number;

  private constructor(
    private readonly cw: Installation,
    private readonly shape: Shape,
  ) {
    this.orderOf = orderMaker(shape.bytes);
    this.fanout = shape.toAll ? shape.endpointsPerStore : 1;
  }

  static async run<Answer>(
    cw: Installation,
    changes: Partial<Shape>,
    work: (trial: Trial) => Promise<Answer>,
  ): Promise<Answer> {
    const shape = { ...PLAIN, ...changes };
    const { stores, endpointsPerStore, toAll } = shape;
    const trial = new Trial(cw, shape);
    const name = randomBytes(4).toString('hex');
    const storeIds = await createAll(cw, '/v1/stores', stores, (index) => ({ id: `${name}-${index}`, name }));
    trial.sink = await openSink((request, answer) => trial.receive(request, answer), shape.certificate);
    trial.endpointIds = await createAll(cw, '/v1/endpoints', stores * endpointsPerStore, (index) => ({
      url: trial.sink.urlOf(index),
      store_ids: [storeIds[index % stores]],
      event_types: [toAll || endpointsPerStore === 1 ? 'order.*' : `order.kind${Math.floor(index / stores)}`],
      ...shape.options,
      ...(index < stores && shape.firstOptions),
    }));
    trial.way = await shape.way(cw, storeIds);
    try {
      return await work(trial);
    } finally {
      trial.way.close();
      await trial.changeAll('DELETE');
      trial.sink.close();
    }
  }

  /** Publishes as fast as it is delivered. The clock stops when the log has the last delivery. */
  flood(seconds: number): Promise<Result> {
    return this.measure(async (expected) => {
      const end = performance.now() + seconds * 1000;
      const most = Math.min(10_000, UNDELIVERED_BYTES / this.shape.bytes);
      const publisher = async () => {
        while (performance.now() < end) await (expected() - this.latencies.length < most ? this.publish() : sleep(10));
      };
      await Promise.all(range(Math.min(this.way.parallel, most / 2)).map(publisher));
    });
  }

  /** Publishes at a steady rate, to the first `stores` stores. */
  pace(perSecond: number, seconds: number, stores?: number): Promise<Result> {
    return this.measure(async () => {
      const start = performance.now();
      const sends = [];
      for (const turn of range(perSecond * seconds)) {
        await sleep(Math.max(0, start + (1000 * turn) / perSecond - performance.now()));
        sends.push(this.publish(stores && turn % stores));
      }
      await Promise.all(sends);
    });
  }

  /** Publishes events without waiting for their delivery. */
  async stock(events: number, storeOf?: (turn: number) => number): Promise<void> {
    await pLimit(this.way.parallel).map(range(events / this.way.size), (turn) => this.publish(storeOf?.(turn)));
  }

  /** Times the delivery of all that was stocked, from `release` on. */
  drain(release: () => Promise<unknown>): Promise<Result> {
    return this.measure(release, 1);
  }

  async changeAll(method: string, suffix = '', body?: object): Promise<void> {
    await pLimit(4).map(this.endpointIds, (id) => ask(this.cw, method, `/v1/endpoints/${id}${suffix}`, body));
  }

  private async measure(
    work: (expected: () => number) => Promise<unknown>,
    from = this.sentAt.length,
  ): Promise<Result> {
    this.countFrom = from;
    this.latencies = [];
    const expected = () => (this.sentAt.length - from) * this.fanout;
    const start = performance.now();
    await work(expected);
    await eventually(() => this.checkArrived(expected()), { timeoutMs: 20_000 + expected() / 2, everyMs: 10 });
    await eventually(() => this.checkLogged(), { timeoutMs: 20_000 + expected() / 10, everyMs: 20 });
    const perSecond = Math.round((1000 * expected()) / (performance.now() - start));
    await untilLogged(this.cw, this.endpointIds, 'delivered', this.delivered);
    const sorted = Float64Array.from(this.latencies).sort();
    return { perSecond, p50: sorted[sorted.length >> 1]!, p99: sorted[Math.floor(sorted.length * 0.99)]! };
  }

  private checkArrived(expected: number): void {
    if (this.latencies.length < expected) throw new Error(`${this.latencies.length} of ${expected} deliveries arrived`);
  }

  private async checkLogged(): Promise<void> {
    const eventId = /evt_\w+/.exec(this.lastHead)?.[0];
    const { data } = await ask<{ data: unknown[] }>(
      this.cw,
      'GET',
      `/v1/deliveries?event_id=${eventId}&status=delivered&limit=100`,
    );
    if (data.length < this.fanout) throw new Error('the log has not caught up');
  }

  private publish(store?: number): Promise<void> {
    const { stores, endpointsPerStore, entities } = this.shape;
    const events = range(this.way.size).map(() => {
      const number = this.sentAt.push(performance.now()) - 1;
      const type = `order.kind${Math.floor(number / stores) % endpointsPerStore}`;
      return {
        number,
        type,
        store: store ?? number % stores,
        entity: String(number % entities),
        order: this.orderOf(number),
      };
    });
    return this.way.send(events);
  }

  private receive({ endpoint, head, body }: SinkRequest, answer: (status: number) => void): void {
    const status = this.statusOf(endpoint);
    if (status === undefined) return;
    if (this.answerMs) setTimeout(answer, this.answerMs, status);
    else answer(status);
    if (status !== 200) return;
    const isBatch = 'batch' in this.shape.options;
    this.lastHead = isBatch ? body.toString('latin1', 0, 60) : head;
    for (const number of orderNumbers(body, isBatch)) {
      this.delivered++;
      if (number >= this.countFrom) this.latencies.push(performance.now() - this.sentAt[number]!);
    }
  }
}
