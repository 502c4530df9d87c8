import { Controller } from '@nestjs/common';
import { VIEWERS_AND_PORTAL } from '../access/caller.js';
import { pageOf, pageQuery, type PageQuery } from '../http/fields.js';
import { Route, type QueryCall } from '../http/route.js';
import {
  eventDetail,
  eventPage,
  eventQuery,
  matchView,
  payloadQuery,
  storyPage,
  type EventQuery,
  type PayloadQuery,
} from './events.schemas.js';
import { Events } from './events.service.js';
import { Matches } from './matches.service.js';

const READERS = [...VIEWERS_AND_PORTAL, 'receiver'] as const;

@Controller()
export class EventsController {
  constructor(
    private readonly events: Events,
    private readonly matches: Matches,
  ) {}

  @Route('GET /v1/events', {
    id: 'events.list',
    summary: 'Follow or search the event log',
    roles: READERS,
    query: eventQuery,
    reply: eventPage,
  })
  list({ caller, query }: QueryCall<EventQuery>) {
    return this.events.list(caller, query);
  }

  @Route('GET /v1/events/{id}', {
    id: 'events.get',
    summary: 'Read an event',
    roles: READERS,
    query: payloadQuery,
    reply: eventDetail,
  })
  get({ caller, params, query }: QueryCall<PayloadQuery>) {
    return this.events.get(caller, params.id, query);
  }

  @Route('GET /v1/events/{id}/story', {
    id: 'events.get_story',
    summary: "All events of an event's order, or of its other entity, newest first and with their deliveries",
    roles: VIEWERS_AND_PORTAL,
    query: pageQuery,
    reply: storyPage,
  })
  story({ caller, params, query }: QueryCall<PageQuery>) {
    return this.events.story(caller, params.id, query);
  }

  @Route('GET /v1/events/{id}/matches', {
    id: 'events.list_matches',
    summary: 'Whether each endpoint matched an event, and why not',
    roles: VIEWERS_AND_PORTAL,
    query: pageQuery,
    reply: pageOf(matchView),
  })
  async listMatches({ caller, params, query }: QueryCall<PageQuery>) {
    return this.matches.list(caller, await this.events.find(caller, params.id), query);
  }
}
