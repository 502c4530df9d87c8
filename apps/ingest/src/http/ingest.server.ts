import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { Inject, Injectable, type BeforeApplicationShutdown, type OnApplicationBootstrap } from '@nestjs/common';
import { answerOps, CONFIG, describeError, listenOn, log, Tally, type Config } from '#runtime';
import { Refusal } from '../events/refusal.js';
import { SourcesRoute } from '../sources/sources.route.js';
import { answerRefusal, KEEP_ALIVE_SECONDS } from './answers.js';
import { pathOf, releaseBody } from './body.js';
import { Durability } from './durability.service.js';
import { EventsRoute } from './events.route.js';
import { endOfTurn, noteNewConnection } from './turns.js';

/** How long busy clients get to see `Connection: close` before idle connections are cut under them. */
const CLOSE_NOTICE_MS = 250;
const LAST_REQUEST_MS = 5000;
const SOURCES_PATH = '/ingest/sources/';

/** The port that shops publish to. It is bare `node:http`, because a framework would cost as much as the work. */
@Injectable()
export class IngestServer implements OnApplicationBootstrap, BeforeApplicationShutdown {
  // Node's `keepAliveTimeout` makes a timer for each request. This timeout has one for each connection.
  private readonly server = createServer(
    { keepAliveTimeout: 0, requestTimeout: 60_000 },
    (request, response) => void this.serve(request, response),
  ).setTimeout(1000 * (KEEP_ALIVE_SECONDS + 1));
  private readonly refused = new Tally<string>('cartwire.requests.refused', 'Requests that ingest refused', 'status', [
    '400',
    '401',
    '422',
    '503',
  ]);
  private closing = false;

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly events: EventsRoute,
    private readonly sources: SourcesRoute,
    durability: Durability,
  ) {
    this.server.on('connection', (socket) => {
      noteNewConnection();
      durability.countConnections(1);
      socket.once('close', () => durability.countConnections(-1));
    });
  }

  async onApplicationBootstrap(): Promise<void> {
    await listenOn(this.server, this.config, 'ingestPort');
  }

  async beforeApplicationShutdown(): Promise<void> {
    this.closing = true;
    await new Promise((resolve) => setTimeout(resolve, CLOSE_NOTICE_MS));
    const cut = setTimeout(() => this.server.closeAllConnections(), LAST_REQUEST_MS);
    await new Promise((resolve) => this.server.close(resolve));
    clearTimeout(cut);
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    await endOfTurn();
    if (this.closing) response.setHeader('connection', 'close');
    try {
      await this.route(request, response);
    } catch (error) {
      if (!(error instanceof Refusal)) log.error({ error: describeError(error) }, 'a request failed');
      const refusal =
        error instanceof Refusal
          ? error
          : new Refusal(500, 'internal', 'The request failed on our side; the log has the cause');
      this.refused.add(String(refusal.status));
      answerRefusal(response, refusal);
    } finally {
      releaseBody(request);
    }
  }

  private route(request: IncomingMessage, response: ServerResponse): Promise<void> | undefined {
    const path = pathOf(request);
    if (path === '/ingest/events') {
      if (request.method !== 'POST') throw new Refusal(405, 'wrong_method', 'Events are published with POST');
      return this.events.post(request, response);
    }
    if (path.startsWith(SOURCES_PATH)) return this.sources.serve(request, response, path.slice(SOURCES_PATH.length));
    if (answerOps(request, response)) return undefined;
    throw new Refusal(404, 'not_found', 'Events are published to POST /ingest/events');
  }
}
