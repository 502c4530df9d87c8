import type { IncomingMessage, ServerResponse } from 'node:http';
import { Injectable } from '@nestjs/common';
import { domainTopicOf } from '#contracts';
import { Settings } from '#database';
import { FREE_EVENTS, Pacer, weightOfBytes } from '#kafka';
import { within } from '#runtime';
import type { PublishedEvent } from '../events/event.parser.js';
import { Intake, type Arrival, type PlacedEvent } from '../events/intake.service.js';
import { settingsUnconfirmed } from '../events/refusal.js';
import { answer } from './answers.js';
import { Durability, unavailable } from './durability.service.js';
import { parsePublished, readPublished } from './published-events.js';
import { Publishers } from './publishers.service.js';

/** A publisher waits for its answer, so past this time the rest of its array is written at once. */
const LONGEST_PACING_MS = 3000;

const weigh = ({ event }: PlacedEvent) => weightOfBytes(event.data.length);
const topicsOf = (events: readonly PlacedEvent[]) => [...new Set(events.map(({ event }) => domainTopicOf(event.type)))];

/** `POST /ingest/events` */
@Injectable()
export class EventsRoute {
  constructor(
    private readonly publishers: Publishers,
    private readonly settings: Settings,
    private readonly intake: Intake,
    private readonly durability: Durability,
    private readonly pacer: Pacer,
  ) {}

  async post(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const scope = await this.publishers.scopeOf(request);
    const { events, isArray } = parsePublished(request, await readPublished(request, scope.id));
    const { traceparent, 'idempotency-key': key } = request.headers as Record<string, string | undefined>;
    const arrival: Arrival = { via: 'http', scope, traceparent, key: key || undefined };
    const placed = this.intake.namesUnknown(events)
      ? await this.placeUnknown(events, arrival)
      : this.intake.place(events, arrival);
    const isBulk = placed.length > 1 && placed.reduce((sum, one) => sum + weigh(one), 0) > FREE_EVENTS;
    if (!isBulk) this.pacer.noteLiveEvent();
    const ids = await (isBulk ? this.writeInSlices(placed, arrival) : this.write(placed, arrival));
    answer(response, 202, isArray ? JSON.stringify({ ids }) : `{"id":"${ids[0]}"}`);
  }

  /** Events that name what the copy of the settings lacks are refused only by a copy that is confirmed. */
  private async placeUnknown(events: readonly PublishedEvent[], arrival: Arrival): Promise<PlacedEvent[]> {
    if (await this.settings.confirm()) return this.intake.place(events, arrival);
    try {
      return this.intake.place(events, arrival);
    } catch {
      if (!(await this.settings.confirmPatiently())) throw settingsUnconfirmed("An event's store or version");
      return this.intake.place(events, arrival);
    }
  }

  private write(events: readonly PlacedEvent[], arrival: Arrival): Promise<string[]> {
    return this.durability.confirm(
      () => this.intake.publish(events, arrival),
      events.length > 1 ? topicsOf(events) : undefined,
    );
  }

  /** A large array goes no faster than the later stages take it, so that other stores' events pass between its slices. */
  private async writeInSlices(events: readonly PlacedEvent[], arrival: Arrival): Promise<string[]> {
    const deadline = Date.now() + LONGEST_PACING_MS;
    const topics = topicsOf(events);
    const ids: string[] = [];
    while (ids.length < events.length) {
      const rest = events.slice(ids.length);
      const count = await within(Math.max(0, deadline - Date.now()), this.pacer.admitSome(rest, weigh)).catch(
        () => rest.length,
      );
      try {
        await this.durability.confirm(() => ids.push(...this.intake.publish(rest.slice(0, count), arrival)), topics);
      } catch (error) {
        if (ids.length === 0) throw error;
        // A part cannot be taken back, so the rest waits for Kafka with it.
        this.intake.publish(events.slice(ids.length), arrival);
        throw unavailable();
      }
    }
    return ids;
  }
}
