import type { Socket } from 'node:net';
import { LIMITS, storableText } from '#contracts';
import type { Egress, Peer } from '../../egress/egress.js';
import { isLocalFault } from '../../egress/local-fault.js';
import { causeOf, type SendResult } from '../../sending/transport.js';
import { AnswerReader } from './answer-reader.js';
import { atEndOfTurn } from './end-of-turn.js';
import { headOf, writeNow, writeSoon, type Request } from './request-writer.js';

/** Below the 60 s of common load balancers. A server that announces less in `Keep-Alive` is believed. */
export const IDLE_MS = 30_000;
/** A request that leaves as the server closes the connection is lost, so ours is closed this much earlier. */
const IDLE_MARGIN_MS = 2000;
const LONGEST_HEAD_BYTES = 32 << 10;
/** Every connection reads into this, which spares each answer a buffer of its own. */
const READ_BUFFER = Buffer.allocUnsafeSlow(64 << 10);

type Settle = (result: SendResult) => void;

/** The answers of one turn of the event loop are all read before the first is acted on. */
const settleSoon = atEndOfTurn<[Settle, SendResult]>(([settle, result]) => settle(result));

export interface Post {
  /** The request line and the first headers, from `openingOf`. */
  opening: string;
  /** The further ones: names and values in turn. */
  headers: string[];
  body: Buffer;
  /** On the clock of `performance.now()`. */
  startedAt: number;
  timeoutMs: number;
  /** How much of the answer to read, if not the usual. */
  answerBytes?: number;
}

/** One kept-alive connection, with one request at a time. It has no timer of its own: its pool looks at `expiresAt`. */
export class Connection {
  /** When its request times out or, if it has none, when it has been idle for too long. */
  expiresAt = Infinity;
  private readonly reader = new AnswerReader();
  private socket: Socket | undefined;
  private dialling: AbortController | undefined;
  private post: Post | undefined;
  private request: Request | undefined;
  private settle!: Settle;

  constructor(
    private readonly egress: Egress,
    private readonly peer: Peer,
    private readonly owner: { release(connection: Connection): void; drop(connection: Connection): void },
  ) {}

  send(post: Post): Promise<SendResult> {
    this.post = post;
    this.expiresAt = post.startedAt + post.timeoutMs;
    this.reader.expect(post.answerBytes ?? LIMITS.responseBytes);
    return new Promise((resolve) => {
      this.settle = resolve;
      try {
        const head = headOf(post);
        if (this.socket) {
          this.request = { socket: this.socket, head, body: post.body, isWritten: false };
          writeSoon(this.request);
        } else this.dialAndWrite(head, post.body).catch((error: unknown) => this.fail(error));
      } catch (error) {
        this.fail(error);
      }
    });
  }

  expire(): void {
    const missing = this.reader.status === null ? 'no answer' : 'the answer did not end';
    this.close(this.post && `timeout: ${missing} within ${this.post.timeoutMs} ms`);
  }

  close(error?: string, localFault = false): void {
    if (this.post) {
      const result = this.finish();
      if (error) result.error = error;
      if (result.status_code !== null) result.response_truncated = true;
      else if (localFault) result.local_fault = true;
      this.settle(result);
    }
    this.owner.drop(this);
    this.dialling?.abort();
    this.socket?.destroy();
  }

  private async dialAndWrite(head: string, body: Buffer): Promise<void> {
    this.dialling = new AbortController();
    const socket = await this.egress.dial(this.peer, this.dialling.signal, {
      buffer: READ_BUFFER,
      callback: (length) => {
        this.take(READ_BUFFER.subarray(0, length));
        return true;
      },
    });
    this.dialling = undefined;
    this.socket = socket.on('error', (error) => this.fail(error));
    if (!this.post) return void socket.destroy();
    // A proxy's plain tunnel was opened without that buffer.
    socket.on('data', (chunk: Buffer) => this.take(chunk));
    for (const event of ['end', 'close']) socket.on(event, () => this.ended());
    this.request = { socket, head, body, isWritten: false };
    // It is written at once, since a canned answer can come right behind the handshake.
    writeNow(this.request);
  }

  private take(chunk: Buffer): void {
    // Bytes that nobody asked for, such as a 408 on an idle connection, must not pass for the next answer.
    if (!this.post || !this.request?.isWritten) return this.close('the receiver answered before it was asked');
    const { reader } = this;
    try {
      reader.read(chunk);
    } catch (error) {
      return this.fail(error);
    }
    if (reader.state === 'cut') this.close();
    if (reader.state !== 'whole') return;
    const isReusable = reader.isReusable && this.idleMs > 0 && !this.hasUnreadRequest(this.post);
    settleSoon([this.settle, this.finish()]);
    if (isReusable) this.owner.release(this);
    else this.close();
  }

  /** A receiver may answer before it has read a request. A TLS socket reports a finished write a turn late. */
  private hasUnreadRequest({ body }: Post): boolean {
    const allowance = this.reader.status! < 300 ? body.length + LONGEST_HEAD_BYTES : 0;
    return !this.socket || this.socket.writableLength > allowance;
  }

  private ended(): void {
    this.reader.end();
    if (this.post && this.reader.state === 'whole') this.settle(this.finish());
    this.close('the other side closed the connection');
  }

  private fail(error: unknown): void {
    this.close(causeOf(error), isLocalFault(error));
  }

  private get idleMs(): number {
    return Math.min(IDLE_MS, 1000 * (this.reader.keepAliveSeconds ?? Infinity) - IDLE_MARGIN_MS);
  }

  private finish(): SendResult {
    const { status, body, retryAfter } = this.reader;
    const now = performance.now();
    const result: SendResult = { status_code: status, latency_ms: Math.round(now - this.post!.startedAt) };
    if (body) result.response = storableText(body.toString());
    if (retryAfter) result.retry_after = retryAfter;
    this.post = undefined;
    this.request = undefined;
    this.expiresAt = now + this.idleMs;
    return result;
  }
}
