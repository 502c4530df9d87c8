import type { Endpoint } from '#contracts';
import { isLocalFault } from '../../egress/local-fault.js';
import { COMPRESS } from '../../sending/compression.js';
import { fixedHeaders } from '../../sending/headers.js';
import { redact, secretTexts } from '../../sending/redaction.js';
import type { SocketShares } from '../../sending/socket-shares.js';
import { causeOf, type Message, type SendResult, type Transport } from '../../sending/transport.js';
import { Signer, type Sign } from '../../signing/signer.js';
import { poolTargetOf, type ConnectionPool, type PoolTarget } from './connection-pool.js';
import { OAuthTokens } from './oauth-tokens.js';
import { openingOf } from './request-writer.js';

/** All that follows from an endpoint's settings, worked out once. */
interface Route {
  target: PoolTarget;
  opening: string;
  signer: Signer;
  timeoutMs: number;
  secrets: string[];
  tokens: OAuthTokens | undefined;
}

/** How receivers answer a signature that they cannot verify. */
const SIGNATURE_REFUSALS = [400, 401, 403];

/** Sends webhooks. A request holds a share of the sockets while it is under way. Redirects are not followed. */
export class HttpTransport implements Transport {
  private readonly routes = new WeakMap<Endpoint, Route>();

  constructor(
    private readonly pool: ConnectionPool,
    private readonly shares: SocketShares,
    private readonly userAgent: string,
  ) {}

  async send(endpoint: Endpoint, message: Message): Promise<SendResult> {
    if (!this.shares.take(endpoint.id))
      return { status_code: null, latency_ms: 0, error: this.shares.shortage, local_fault: true };
    const startedAt = performance.now();
    let result: SendResult;
    try {
      const route = this.routes.get(endpoint) ?? this.addRoute(endpoint);
      const wire = endpoint.compression === 'none' ? message.body : await COMPRESS[endpoint.compression](message.body);
      result = await (route.tokens
        ? this.postWithToken(route, route.tokens, message, wire, startedAt)
        : this.post(route, message, wire, startedAt));
      if (result.response) result.response = redact(result.response, route.secrets);
    } catch (error) {
      result = { status_code: null, latency_ms: Math.round(performance.now() - startedAt), error: causeOf(error) };
      if (isLocalFault(error)) result.local_fault = true;
    }
    this.shares.release(endpoint, result);
    return result;
  }

  close(): void {
    this.pool.close();
  }

  private post(route: Route, message: Message, wire: Buffer, startedAt: number, token?: string): Promise<SendResult> {
    const { target, opening, signer, timeoutMs } = route;
    const postSigned = (choice?: Sign) => {
      const headers = ['webhook-id', message.id, 'traceparent', message.traceparent];
      if (token) headers.push('authorization', `Bearer ${token}`);
      signer.sign(headers, message, Date.now(), choice);
      return this.pool.post(target, { opening, headers, body: wire, startedAt, timeoutMs });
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
    const { cached } = tokens;
    let token = cached ?? (await tokens.get(startedAt));
    let result = await this.post(route, message, wire, startedAt, token);
    if (result.status_code === 401 && cached) {
      token = await tokens.get(startedAt, cached);
      result = await this.post(route, message, wire, startedAt, token);
    }
    if (result.response) result.response = redact(result.response, [token]);
    return result;
  }

  private addRoute(endpoint: Endpoint): Route {
    const { secrets, timeout_ms: timeoutMs } = endpoint;
    const { auth, tls } = secrets;
    const { userAgent } = this;
    const url = new URL(secrets.url);
    const route: Route = {
      target: poolTargetOf(url, tls),
      opening: openingOf(endpoint.method, url, fixedHeaders(endpoint, userAgent)),
      signer: new Signer(endpoint),
      timeoutMs,
      secrets: secretTexts(secrets),
      tokens: auth?.type === 'oauth2' ? new OAuthTokens(this.pool, auth, { tls, timeoutMs, userAgent }) : undefined,
    };
    this.routes.set(endpoint, route);
    return route;
  }
}
