import { Injectable } from '@nestjs/common';
import type { EventRef } from '#contracts';
import { Database } from '#database';
import { Batcher, within } from '#runtime';
import { PayloadFault } from './payload-fault.js';
import { findLogged } from './logged-events.repository.js';

const POLL_MS = 25;
const LONGEST_WAIT_MS = 5000;

/** Delivery runs ahead of the log, and a thin payload's link works only once the log has the event. */
@Injectable()
export class LoggedEvents {
  private readonly lookups: Batcher<EventRef, Set<string>>;

  constructor(database: Database) {
    this.lookups = new Batcher(
      (events) => within(LONGEST_WAIT_MS, findLogged(database, events)).catch(() => new Set<string>()),
      POLL_MS,
    );
  }

  async waitFor(event: EventRef): Promise<void> {
    const deadline = Date.now() + LONGEST_WAIT_MS;
    while (!(await this.lookups.add(event)).has(event.id))
      if (Date.now() > deadline)
        throw new PayloadFault('event_not_logged', 'The event is not in the log yet, so its link would lead nowhere');
  }
}
