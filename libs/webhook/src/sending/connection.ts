import { Client, type Dispatcher } from 'undici';
import { LIMITS, type HttpMethod } from '#contracts';
import { handOver, type Egress, type Peer } from '../egress/egress.js';
import { isLocalFault } from '../egress/local-fault.js';

/** Below the 60 s of common load balancers. A server that announces less in `Keep-Alive` is believed. */
export const IDLE_MS = 30_000;
const RETRY_AFTER = 'retry-after';

export interface SendResult {
  /** Null if no answer began. A status stands even if its body then failed, as `error` says. */
  status_code: number | null;
  latency_ms: number;
  error?: string;
  response?: string;
  response_truncated?: true;
  retry_after?: string;
  /** This machine lacked something, such as a socket. It says nothing about the receiver, and must cost no attempt. */
  local_fault?: true;
}

export interface Post {
  /** By default POST. */
  method?: HttpMethod;
  path: string;
  /** Names and values in turn. */
  headers: string[];
  body: Buffer;
  /** On the clock of `performance.now()`. */
  startedAt: number;
  timeoutMs: number;
  /** How much of the answer to read, if not the usual. */
  answerBytes?: number;
}

export function causeOf(error: unknown): string {
  if (error instanceof AggregateError) return error.errors.map(causeOf).join('; ');
  const { message, code, reason } = error as NodeJS.ErrnoException & { reason?: string };
  // OpenSSL's own message is a line of its source code's coordinates.
  const text = reason ?? message;
  return code && !text.includes(code) ? `${text} (${code})` : text;
}

/**
 * One kept-alive connection, with one request at a time. It is its own handler and has no timer of its own, so a
 * request allocates next to nothing. undici's raw callbacks spare the parsing of headers that nobody reads.
 */
export class Connection implements Dispatcher.DispatchHandler {
  /** When its request times out or, if it has none, when it has been idle for too long. */
  expiresAt = Infinity;
  private readonly client: Client;
  private dialling: AbortController | undefined;
  private post: Post | undefined;
  private settle!: (result: SendResult) => void;
  private status: number | null = null;
  private retryAfter: string | undefined;
  private answer: Buffer | undefined;

  constructor(
    egress: Egress,
    peer: Peer,
    private readonly owner: { release(connection: Connection): void; drop(connection: Connection): void },
  ) {
    this.client = new Client(peer.url.origin, {
      connect: (_, callback) => handOver(egress.dial(peer, (this.dialling = new AbortController()).signal), callback),
      headersTimeout: 0,
      bodyTimeout: 0,
      keepAliveTimeout: IDLE_MS,
      keepAliveMaxTimeout: IDLE_MS,
      maxHeaderSize: 65_536,
    });
  }

  send(post: Post): Promise<SendResult> {
    this.post = post;
    this.expiresAt = post.startedAt + post.timeoutMs;
    this.status = null;
    this.retryAfter = this.answer = undefined;
    return new Promise((resolve) => {
      this.settle = resolve;
      this.client.dispatch(
        { method: post.method ?? 'POST', path: post.path, headers: post.headers, body: post.body },
        this,
      );
    });
  }

  expire(): void {
    const missing = this.status === null ? 'no answer' : 'the answer did not end';
    this.close(this.post && `timeout: ${missing} within ${this.post.timeoutMs} ms`);
  }

  close(error?: string, localFault = false): void {
    if (this.post) {
      const result = this.finish();
      if (error) result.error = error;
      if (this.status !== null) result.response_truncated = true;
      else if (localFault) result.local_fault = true;
      this.settle(result);
    }
    this.owner.drop(this);
    this.dialling?.abort();
    // undici may be in the middle of parsing this socket's bytes.
    queueMicrotask(() => void this.client.destroy());
  }

  onConnect(): void {
    this.dialling = undefined;
  }

  onHeaders(status: number, headers: Buffer[]): boolean {
    if (status >= 200) this.status = status;
    if (status >= 300) {
      const at = headers.findIndex((name, place) => place % 2 === 0 && name.toString().toLowerCase() === RETRY_AFTER);
      if (at >= 0) this.retryAfter = headers[at + 1]!.toString().trim();
    }
    return true;
  }

  onData(chunk: Buffer): boolean {
    if (!this.post) return true;
    const limit = this.post.answerBytes ?? LIMITS.responseBytes;
    const length = (this.answer?.length ?? 0) + chunk.length;
    this.answer = Buffer.concat(this.answer ? [this.answer, chunk] : [chunk], Math.min(length, limit));
    if (length > limit) this.close();
    return true;
  }

  onComplete(): void {
    if (!this.post) return;
    this.settle(this.finish());
    this.owner.release(this);
  }

  onError(error: Error): void {
    if (this.post) this.close(causeOf(error), isLocalFault(error));
  }

  private finish(): SendResult {
    const now = performance.now();
    const result: SendResult = { status_code: this.status, latency_ms: Math.round(now - this.post!.startedAt) };
    if (this.answer) result.response = this.answer.toString().replaceAll('\0', '\uFFFD');
    if (this.retryAfter) result.retry_after = this.retryAfter;
    this.post = undefined;
    this.expiresAt = now + IDLE_MS;
    return result;
  }
}
