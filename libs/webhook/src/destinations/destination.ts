import type { Socket } from 'node:net';
import type { Endpoint, EndpointAuth, EndpointOptions } from '#contracts';
import type { Address } from '../egress/egress.js';

/** A kind of receiver that is no HTTP server. Its client library is loaded only once an endpoint needs it. */
export interface Destination {
  name: string;
  /** A URL to show to whoever wrote a wrong one. */
  example: string;
  /** The port and security for each protocol that a URL may have. The first is the encrypted one. */
  schemes: Record<string, Omit<Address, 'host'>>;
  /** What the URL's query may hold. None of it is secret. */
  parameters: readonly string[];
  /** The one parameter that may be given several times. */
  repeatable?: string;
  authTypes: readonly EndpointAuth['type'][];
  /** The addresses that the URL names beside its host. They are guarded, and count as part of its origin. */
  furtherAddresses?(urlParts: UrlParts): Address[];
  /** Throws a `FieldError` for settings with which nothing could be, or may be, sent. */
  check(settings: DestinationSettings): void | Promise<void>;
  connect(settings: DestinationSettings, link: LinkControls): Promise<Publisher>;
}

/** What a destination's URL says. */
export interface UrlParts extends Address {
  /** The path's segments, decoded. */
  path: string[];
  parameters: URLSearchParams;
}

/** As much of an endpoint as is known before it is saved. */
export type EndpointSettings = EndpointOptions & Pick<Endpoint, 'id' | 'secrets'>;

export interface DestinationSettings {
  urlParts: UrlParts;
  endpoint: EndpointSettings;
  contentType: string;
  /** The name of every header that a message may carry. */
  headerNames: string[];
  /** What the names of Cartwire's own Kafka topics begin with. */
  topicPrefix: string;
}

/** A client's only way to the network. When the link closes, so do all its sockets. */
export interface LinkControls {
  /** Passes the address guard, counts against the socket cap, and speaks TLS if the URL asks for it. */
  dial(host?: string, port?: number): Promise<Socket>;
  /** Fails all sends that are under way. The next one connects again. */
  close(cause: Error): void;
  /** Lets the sends that are under way end. The next one connects again. */
  retire(): void;
  onClose(listener: () => void): void;
  /** Why the far side is not confirming, if it has said so. A timeout then names it. */
  blockedReason: string | undefined;
}

export interface Outgoing {
  id: string;
  /** The event's type, or `batch`. */
  type: string;
  /** Messages with the same key must be read in the order in which they were confirmed. */
  key: string;
  /** The number of the delivery's run: a retry keeps it, and a replay gets a new one. */
  run: number;
  body: Buffer;
  headers: Record<string, string>;
  /** Set once its send has ended, as by a timeout. It is then no longer to be written. */
  ended: boolean;
}

export interface Publisher {
  /** Resolves once the far side has confirmed the message, with a receipt for the log. Many may be under way. */
  publish(message: Outgoing): Promise<string>;
}

/** Each kind of answer is logged under the HTTP status that means the same, so one set of rules decides on retries. */
export const STATUS = {
  confirmed: 200,
  invalid: 400,
  unauthenticated: 401,
  forbidden: 403,
  missing: 404,
  tooLarge: 413,
  throttled: 429,
  unavailable: 503,
} as const;

/** The far side has answered, and has not taken the message. Any other error counts as no answer, and is retried. */
export class DestinationError extends Error {
  constructor(
    readonly kind: Exclude<keyof typeof STATUS, 'confirmed'>,
    message: string,
  ) {
    super(message);
  }
}
