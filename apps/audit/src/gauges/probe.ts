import type { BatchObservableResult, Observable } from '@opentelemetry/api';
import { describeError, log, meter, within } from '#runtime';

const SCRAPE_WAIT_MS = 2000;
const SHORTEST_REST_MS = 1000;
/** A reading that took long is kept this many times as long, so gauges never load a server much. */
const REST_FACTOR = 10;
const LONGEST_REST_MS = 120_000;

/** Reads gauges from a server when metrics are scraped, and only then. A scrape never waits long for it. */
export class Probe<Value> {
  private value: Value | undefined;
  private succeeded = false;
  private reading: Promise<void> | undefined;
  private restUntil = 0;

  constructor(
    private readonly server: 'kafka' | 'postgres',
    private readonly read: () => Promise<Value>,
  ) {}

  feed(gauges: Observable[], observe: (result: BatchObservableResult, value: Value) => void): void {
    const up = meter().createObservableGauge('cartwire.probe.success', {
      description: 'Whether the last reading of the gauges from this server worked',
    });
    meter().addBatchObservableCallback(
      async (result) => {
        if (Date.now() >= this.restUntil) {
          this.reading ??= this.refresh();
          await within(SCRAPE_WAIT_MS, this.reading).catch(() => undefined);
        }
        result.observe(up, Number(this.succeeded), { server: this.server });
        if (this.value !== undefined) observe(result, this.value);
      },
      [up, ...gauges],
    );
  }

  private async refresh(): Promise<void> {
    const startedAt = Date.now();
    let restMs = SHORTEST_REST_MS;
    try {
      this.value = await this.read();
      this.succeeded = true;
      restMs = Math.min(LONGEST_REST_MS, Math.max(restMs, (Date.now() - startedAt) * REST_FACTOR));
    } catch (error) {
      log.warn({ error: describeError(error) }, `could not read the gauges from ${this.server}`);
      this.succeeded = false;
    }
    this.restUntil = Date.now() + restMs;
    this.reading = undefined;
  }
}
