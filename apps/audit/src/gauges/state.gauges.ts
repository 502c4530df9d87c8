import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Database } from '#database';
import { meter } from '#runtime';
import { Probe } from './probe.js';
import { readState, STATE_FIGURES, type State } from './state.repository.js';

/** The backlog, the DLQ and the health of endpoints and sources, as Postgres has them. */
@Injectable()
export class StateGauges implements OnModuleInit {
  constructor(private readonly database: Database) {}

  onModuleInit(): void {
    const gauges = new Map(
      Object.entries(STATE_FIGURES).map(([name, description]) => [
        name as keyof State,
        meter().createObservableGauge(`cartwire.${name}`, { description }),
      ]),
    );
    new Probe('postgres', () => readState(this.database)).feed([...gauges.values()], (result, state) =>
      gauges.forEach((gauge, name) => result.observe(gauge, state[name])),
    );
  }
}
