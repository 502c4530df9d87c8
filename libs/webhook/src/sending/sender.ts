import type { Endpoint } from '#contracts';
import { Links } from '../destinations/links.js';
import { Egress, type EgressOptions } from '../egress/egress.js';
import { isLocalFault } from '../egress/local-fault.js';
import { isHttp } from '../egress/target.js';
import { Signer, type Sign } from '../signing/signer.js';
import { COMPRESS } from './compression.js';
import { ConnectionPool, destinationOf, type Destination } from './connection-pool.js';
import { causeOf, type SendResult } from './connection.js';
import { fixedHeaders } from './headers.js';
import { OAuthTokens } from './oauth-tokens.js';
import { redact, secretTexts } from './redaction.js';
import { defaultMaxSockets, SocketShares } from './socket-shares.js';

export interface SenderOptions extends EgressOptions {
  userAgent: string;
  /** Of Cartwire's own Kafka topics, to which no endpoint may write. */
  topicPrefix: string;
  /** Busy and idle ones together. By default it follows from the process's limit on open files. */
  maxSockets?: number;
}

export interface Message {
  id: string;
  body: Buffer;
  traceparent: string;
  /** For destinations other than HTTP: see `Outgoing`. */
  type?: string;
  key?: string;
  run?: number;
}

/** All that follows from an endpoint's settings, worked out once. */
interface Route {
  destination: Destination;
  method: Endpoint['method'];
  path: string;
  headers: string[];
  signer: Signer;
  timeoutMs: number;
  secrets: string[];
  tokens: OAuthTokens | undefined;
}

/** How receivers answer a signature that they cannot verify. */
const SIGNATURE_REFUSALS = [400, 401, 403];

/** Signs and sends webhooks. First sends, retries, replays and tests all come through here. */
export class Sender {
  private readonly pool: ConnectionPool;
  private readonly shares: SocketShares;
  private readonly links: Links;
  private readonly routes = new WeakMap<Endpoint, Route>();

  constructor(private readonly options: SenderOptions) {
    const { maxSockets = defaultMaxSockets() } = options;
    const egress = new Egress(options);
    this.pool = new ConnectionPool(egress, maxSockets);
    this.shares = new SocketShares(maxSockets);
    this.links = new Links(egress, this.shares, options.topicPrefix);
  }

  /** Whether a send that began now would get a socket. Ask before making its body. */
  hasRoom(endpoint: Pick<Endpoint, 'id'>): boolean {
    if (this.shares.hasRoom(endpoint.id) || this.links.has(endpoint.id)) return true;
    this.links.spareSockets();
    return this.shares.hasRoom(endpoint.id);
  }

  /** Never rejects: a failure is a result. Redirects are not followed. */
  async send(endpoint: Endpoint, message: Message): Promise<SendResult> {
    if (!isHttp(endpoint.secrets.url)) return this.links.send(endpoint, message);
    if (!this.shares.take(endpoint.id))
      return { status_code: null, latency_ms: 0, error: this.shares.shortage, local_fault: true };
    const result = await this.attempt(endpoint, message);
    this.shares.release(endpoint, result);
    return result;
  }

  /** Closes every connection. A send that is still under way ends as a local fault. */
  close(): void {
    this.pool.close();
    this.links.close();
  }

  private async attempt(endpoint: Endpoint, message: Message): Promise<SendResult> {
    const startedAt = performance.now();
    try {
      const route = this.routes.get(endpoint) ?? this.addRoute(endpoint);
      const wire = endpoint.compression === 'none' ? message.body : await COMPRESS[endpoint.compression](message.body);
      const result = await (route.tokens
        ? this.postWithToken(route, route.tokens, message, wire, startedAt)
        : this.post(route, message, wire, startedAt));
      if (result.response) result.response = redact(result.response, route.secrets);
      return result;
    } catch (error) {
      const latency_ms = Math.round(performance.now() - startedAt);
      return {
        status_code: null,
        latency_ms,
        error: causeOf(error),
        ...(isLocalFault(error) && { local_fault: true }),
      };
    }
  }

  private post(route: Route, message: Message, wire: Buffer, startedAt: number, token?: string): Promise<SendResult> {
    const { destination, method, path, signer, timeoutMs } = route;
    const postSigned = (choice?: Sign) => {
      const headers = route.headers.slice();
      headers.push('webhook-id', message.id, 'traceparent', message.traceparent);
      if (token) headers.push('authorization', `Bearer ${token}`);
      signer.sign(headers, message, Date.now(), choice);
      return this.pool.post(destination, { method, path, headers, body: wire, startedAt, timeoutMs });
    };
    return signer.mustChoose(Date.now()) ? this.postWithEachSecret(signer, postSigned) : postSigned();
  }

  /** A receiver may change to a rotated secret at any moment, so a refusal counts only once it has refused them all. */
  private async postWithEachSecret(signer: Signer, postSigned: (choice: Sign) => Promise<SendResult>) {
    let refusal: SendResult | undefined;
    for (const choice of signer.choices(Date.now())) {
      const result = await postSigned(choice);
      const status = result.status_code ?? 0;
      if (status >= 200 && status < 300) signer.noteAccepted(choice);
      if (!SIGNATURE_REFUSALS.includes(status)) return result;
      // The likeliest secret's answer is the one that tells what else was wrong.
      refusal ??= result;
    }
    return refusal!;
  }

  /** A 401 would dead-letter the event, so a token that may only have been revoked is replaced once. */
  private async postWithToken(route: Route, tokens: OAuthTokens, message: Message, wire: Buffer, startedAt: number) {
    const { held } = tokens;
    let token = held ?? (await tokens.get(startedAt));
    let result = await this.post(route, message, wire, startedAt, token);
    if (result.status_code === 401 && held) {
      token = await tokens.get(startedAt, held);
      result = await this.post(route, message, wire, startedAt, token);
    }
    if (result.response) result.response = redact(result.response, [token]);
    return result;
  }

  private addRoute(endpoint: Endpoint): Route {
    const { secrets, timeout_ms: timeoutMs } = endpoint;
    const { auth, tls } = secrets;
    const { userAgent } = this.options;
    const url = new URL(secrets.url);
    const route: Route = {
      destination: destinationOf(url, tls),
      method: endpoint.method,
      path: url.pathname + url.search,
      headers: fixedHeaders(endpoint, userAgent),
      signer: new Signer(endpoint),
      timeoutMs,
      secrets: secretTexts(secrets),
      tokens: auth?.type === 'oauth2' ? new OAuthTokens(this.pool, auth, { tls, timeoutMs, userAgent }) : undefined,
    };
    this.routes.set(endpoint, route);
    return route;
  }
}
