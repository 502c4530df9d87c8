import { metrics, type Meter } from '@opentelemetry/api';

/** Make instruments in a provider, not when a module loads: before telemetry starts they would record nothing. */
export const meter = (): Meter => metrics.getMeter('cartwire');

/**
 * A counter with one label, cheap enough to bump for every event: the SDK reads it only when it is scraped.
 * Each of `values` starts at 0, so that an alert sees the first increase.
 */
export class Tally<Value extends string> {
  private readonly counts: Map<Value, number>;

  constructor(name: string, description: string, label: string, values: readonly Value[]) {
    this.counts = new Map(values.map((value) => [value, 0]));
    meter()
      .createObservableCounter(name, { description })
      .addCallback((result) => this.counts.forEach((count, value) => result.observe(count, { [label]: value })));
  }

  add(value: Value, count = 1): void {
    this.counts.set(value, (this.counts.get(value) ?? 0) + count);
  }
}
