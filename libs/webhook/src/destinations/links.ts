import { LIMITS, storableText, type Endpoint } from '#contracts';
import { isLocalFault, LocalFault } from '../egress/local-fault.js';
import { COMPRESS } from '../sending/compression.js';
import { redact, secretTexts } from '../sending/redaction.js';
import { causeOf, type Message, type SendResult, type Transport } from '../sending/transport.js';
import { destinationFor, urlPartsOf } from './destination-url.js';
import {
  DestinationError,
  STATUS,
  type Destination,
  type DestinationSettings,
  type EndpointSettings,
} from './destination.js';
import { Link, type Network } from './link.js';
import { MessageHeaders } from './message-headers.js';
import { Sweeper } from './sweeper.js';

const IDLE_MS = 30_000;
/** While sockets are short, a link that has been idle for this long gives its own up. */
const SHORTAGE_IDLE_MS = 1000;

interface Route {
  destination: Destination;
  settings: DestinationSettings;
  headers: MessageHeaders;
}

/** All that follows from the settings of an endpoint that is no HTTP server. */
export function routeOf(destination: Destination, endpoint: EndpointSettings, topicPrefix: string): Route {
  const headers = new MessageHeaders(endpoint);
  const { contentType, names: headerNames } = headers;
  const urlParts = urlPartsOf(destination, endpoint.secrets.url);
  return { destination, headers, settings: { urlParts, endpoint, contentType, headerNames, topicPrefix } };
}

/** Sends to the endpoints that are no HTTP servers, over one link each. A socket holds its share while it is open. */
export class Links implements Transport {
  private readonly current = new Map<string, Route & { link: Link }>();
  private readonly open = new Set<Link>();
  private readonly sweeper = new Sweeper(SHORTAGE_IDLE_MS, () => this.closeIdle(IDLE_MS));
  private freedAt = 0;

  constructor(
    private readonly network: Network,
    private readonly topicPrefix: string,
  ) {}

  /** Whether a send would need no further socket. */
  has(endpointId: string): boolean {
    return this.current.get(endpointId)?.link.retired === false;
  }

  /** Closes the links that can be spared. Thousands of lanes may ask in a row, so it looks only now and then. */
  freeSockets(): void {
    const now = performance.now();
    if (now - this.freedAt < SHORTAGE_IDLE_MS / 10) return;
    this.freedAt = now;
    this.closeIdle(SHORTAGE_IDLE_MS);
  }

  async send(endpoint: Endpoint, message: Message): Promise<SendResult> {
    const startedAt = performance.now();
    const latency = () => Math.round(performance.now() - startedAt);
    try {
      const { compression } = endpoint;
      const body = compression === 'none' ? message.body : await COMPRESS[compression](message.body);
      const { link, headers } = this.linkOf(endpoint);
      const { id, type = '', key = id, run = 0 } = message;
      const receipt = await link.send({ id, type, key, run, body, headers: headers.for(message), ended: false });
      return { status_code: STATUS.confirmed, latency_ms: latency(), response: loggable(receipt) };
    } catch (error) {
      return {
        status_code: error instanceof DestinationError ? STATUS[error.kind] : null,
        latency_ms: latency(),
        error: loggable(redact(causeOf(error), secretTexts(endpoint.secrets))),
        ...(isLocalFault(error) && { local_fault: true }),
      };
    }
  }

  close(): void {
    for (const link of this.open) link.close(new LocalFault('Cartwire is stopping'));
  }

  private linkOf(endpoint: Endpoint): Route & { link: Link } {
    const known = this.current.get(endpoint.id);
    if (known?.settings.endpoint === endpoint && !known.link.retired) return known;
    known?.link.retire();
    const route = routeOf(destinationFor(endpoint.secrets.url)!, endpoint, this.topicPrefix);
    const link = new Link(route.destination, route.settings, this.network);
    const linked = { ...route, link };
    this.current.set(endpoint.id, linked);
    this.open.add(link);
    this.sweeper.start();
    link.onClose(() => this.forget(endpoint.id, link));
    return linked;
  }

  private forget(endpointId: string, link: Link): void {
    if (this.current.get(endpointId)?.link === link) this.current.delete(endpointId);
    this.open.delete(link);
    if (this.open.size === 0) this.sweeper.stop();
  }

  private closeIdle(idleMs: number): void {
    const before = performance.now() - idleMs;
    for (const link of this.open) if (link.idleSince < before) link.retire();
  }
}

/** The far side chooses these words, so they may be of any length and have any character. */
const loggable = (text: string) => storableText(text.slice(0, LIMITS.responseBytes));
