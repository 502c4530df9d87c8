import { Inject, Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Settings } from '#database';
import { LagReader } from '#kafka';
import { CONFIG, meter, type Config } from '#runtime';
import { Probe } from './probe.js';
import { GROUP_LABELS, labelOf, readingsOf } from './readings.js';
import { Stalls } from './stalls.js';

/** How far each consumer group is behind. */
@Injectable()
export class LagGauges implements OnModuleInit, OnModuleDestroy {
  private readonly reader: LagReader;
  private readonly stalls = new Stalls();

  constructor(
    @Inject(CONFIG) config: Config,
    private readonly settings: Settings,
  ) {
    this.reader = new LagReader(config);
  }

  onModuleInit(): void {
    const gauge = (name: string, description: string) =>
      meter().createObservableGauge(`cartwire.consumer.${name}`, { description });
    const sums = [
      ['lag', gauge('lag', 'Records that are due and not committed')],
      ['expiring', gauge('expiring', "Uncommitted records in the last quarter of their topic's retention")],
      ['expired', gauge('expired', 'Records that Kafka deleted before they were committed')],
    ] as const;
    const stalled = gauge('stalled_seconds', 'The longest that a partition has had work due and no commit');

    const probe = new Probe('kafka', async () =>
      this.stalls.time(await this.reader.read(readingsOf(this.settings.sources.values())), Date.now()),
    );
    probe.feed([stalled, ...sums.map(([, sum]) => sum)], (result, lags) => {
      for (const group of GROUP_LABELS) {
        const own = lags.filter((lag) => labelOf(lag.group) === group);
        for (const [field, sum] of sums)
          result.observe(
            sum,
            own.reduce((total, lag) => total + lag[field], 0),
            { group },
          );
        result.observe(stalled, Math.max(0, ...own.map(({ stalledSeconds }) => stalledSeconds)), { group });
      }
    });
  }

  onModuleDestroy(): void {
    // Not awaited: a Kafka that is away must not hold up the drain.
    this.reader.close().catch(() => undefined);
  }
}
