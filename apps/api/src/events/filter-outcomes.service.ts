import { setImmediate as nextTurn } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { Envelope } from '#contracts';
import { Settings } from '#database';
import { applyFilter, type FilterResult } from '#webhook';
import { LogReader } from '../storage/log-reader.service.js';
import { confirmSettings } from '../storage/availability.js';
import type { EventRow } from './events.repository.js';
import { readFilterOutcomes } from './filter-outcomes.repository.js';

/**
 * An event lists an endpoint also where fanout has left its filter to delivery. This gives delivery's outcome, and
 * until there is one runs the filter as delivery will: a feed that hid the event meanwhile would never show it.
 */
@Injectable()
export class FilterOutcomes {
  constructor(
    private readonly settings: Settings,
    private readonly log: LogReader,
  ) {}

  /** Those of an endpoint's events that its key may read. */
  async takenBy(endpointId: string, events: readonly EventRow[]): Promise<EventRow[]> {
    const left = events.filter(({ unfiltered_ids }) => unfiltered_ids?.includes(endpointId));
    const outcomes = await this.judge(left.map((event) => [event, endpointId]));
    const withheld = new Set(left.filter((_, index) => outcomes[index] !== 'taken'));
    return events.filter((event) => !withheld.has(event));
  }

  /** Those of these endpoints that an event lists, and whose filter refuses it after all. */
  async refusing(event: EventRow, endpointIds: readonly string[]): Promise<string[]> {
    const left = endpointIds.filter((id) => event.unfiltered_ids?.includes(id));
    const outcomes = await this.judge(left.map((id) => [event, id]));
    return left.filter((_, index) => outcomes[index] === 'refused');
  }

  private async judge(pairs: [EventRow, string][]): Promise<FilterResult['outcome'][]> {
    if (pairs.length === 0) return [];
    const keys = pairs.map(([{ id, accepted_at }, endpoint_id]) => ({ accepted_at, event_id: id, endpoint_id }));
    const [logged] = await Promise.all([readFilterOutcomes(this.log, keys), confirmSettings(this.settings)]);
    const outcomes: FilterResult['outcome'][] = [];
    for (const [index, [{ body }, endpointId]] of pairs.entries()) {
      if (logged[index] !== null) {
        outcomes.push(logged[index] ? 'taken' : 'refused');
        continue;
      }
      const endpoint = this.settings.endpoints.get(endpointId)!;
      outcomes.push(applyFilter(endpoint, () => JSON.parse(body.toString()) as Envelope).outcome);
      await nextTurn();
    }
    return outcomes;
  }
}
