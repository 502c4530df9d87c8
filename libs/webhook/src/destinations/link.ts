import { setMaxListeners } from 'node:events';
import type { Socket } from 'node:net';
import type { SecureContext } from 'node:tls';
import { secureContextFor, type Egress } from '../egress/egress.js';
import { LocalFault } from '../egress/local-fault.js';
import type { SocketShares } from '../sending/socket-shares.js';
import type { Destination, DestinationSettings, LinkControls, Outgoing, Publisher } from './destination.js';
import type { ConnectionPool } from './http/connection-pool.js';

/** What links share with HTTP. */
export interface Network {
  egress: Egress;
  shares: SocketShares;
  pool: ConnectionPool;
}

/** One endpoint's connection to its destination, which carries all its sends at once. */
export class Link implements LinkControls {
  /** When its last send ended, on the clock of `performance.now()`. Infinity while one is under way. */
  idleSince = Infinity;
  /** It takes no more sends, and closes once those under way have ended. */
  retired = false;
  blockedReason: string | undefined;
  private readonly publisher: Promise<Publisher>;
  private readonly closing = new AbortController();
  private readonly sends = new Set<(cause: Error) => void>();
  private context: SecureContext | undefined;
  private latencyMs = 0;

  constructor(
    destination: Destination,
    private readonly settings: DestinationSettings,
    private readonly network: Network,
  ) {
    setMaxListeners(0, this.closing.signal);
    this.publisher = this.connect(destination);
    this.publisher.catch((cause: Error) => this.close(cause));
  }

  send(message: Outgoing): Promise<string> {
    const { timeout_ms } = this.settings.endpoint;
    const startedAt = performance.now();
    this.idleSince = Infinity;
    return new Promise((resolve, reject) => {
      const end = () => {
        if (!this.sends.delete(fail)) return;
        clearTimeout(timer);
        message.ended = true;
        this.latencyMs = performance.now() - startedAt;
        if (this.sends.size > 0) return;
        this.idleSince = performance.now();
        if (this.retired) this.retire();
      };
      const fail = (cause: Error) => {
        end();
        reject(cause);
      };
      // The connection may be dead. The other sends on it still get their own time.
      const timer = setTimeout(() => {
        fail(
          new Error(
            `timeout: no confirmation within ${timeout_ms} ms${this.blockedReason ? `, as ${this.blockedReason}` : ''}`,
          ),
        );
        this.latencyMs = Infinity;
        this.retire();
      }, timeout_ms);
      this.sends.add(fail);
      this.publisher
        .then((publisher) => (message.ended ? '' : publisher.publish(message)))
        .then((receipt) => {
          end();
          resolve(receipt);
        }, fail);
    });
  }

  async dial(host = this.settings.urlParts.host, port = this.settings.urlParts.port): Promise<Socket> {
    const { endpoint, urlParts } = this.settings;
    const { egress, shares, pool } = this.network;
    const { signal } = this.closing;
    const { tls } = endpoint.secrets;
    signal.throwIfAborted();
    if (!shares.take(endpoint.id)) throw new LocalFault(shares.shortage);
    const giveBack = pool.lend();
    const release = () => {
      giveBack();
      shares.release(endpoint, { status_code: null, latency_ms: this.latencyMs });
    };
    try {
      if (tls) this.context ??= secureContextFor(tls);
      const socket = await egress.open({ ...urlParts, host, port }, signal, this.context);
      const drop = () => {
        signal.removeEventListener('abort', drop);
        socket.off('close', drop).destroy();
        release();
      };
      // A client hears of an error by its own listener, which it adds only later.
      socket.on('error', () => undefined).once('close', drop);
      if (signal.aborted) drop();
      else signal.addEventListener('abort', drop);
      return socket;
    } catch (error) {
      release();
      throw error;
    }
  }

  retire(): void {
    this.retired = true;
    if (this.sends.size === 0) this.close(new Error('the connection is no longer needed'));
  }

  close(cause: Error): void {
    this.retired = true;
    for (const fail of this.sends) fail(cause);
    this.closing.abort(cause);
  }

  onClose(listener: () => void): void {
    if (this.closing.signal.aborted) listener();
    else this.closing.signal.addEventListener('abort', listener, { once: true });
  }

  /** The settings are checked again, as they may have been saved under another configuration. */
  private async connect(destination: Destination): Promise<Publisher> {
    await destination.check(this.settings);
    return destination.connect(this.settings, this);
  }
}
