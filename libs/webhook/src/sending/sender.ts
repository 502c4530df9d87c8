import type { Endpoint } from '#contracts';
import { ConnectionPool } from '../destinations/http/connection-pool.js';
import { HttpTransport } from '../destinations/http/http-transport.js';
import { Links } from '../destinations/links.js';
import { Egress, type EgressOptions } from '../egress/egress.js';
import { isHttp } from '../egress/target.js';
import { defaultMaxSockets, SocketShares } from './socket-shares.js';
import type { Message, SendResult, Transport } from './transport.js';

export interface SenderOptions extends EgressOptions {
  userAgent: string;
  /** The prefix of Cartwire's own Kafka topics, to which no endpoint may write. */
  topicPrefix: string;
  /** The limit on busy and idle sockets together. By default it follows from the process's limit on open files. */
  maxSockets?: number;
}

/** Sends to an endpoint by the transport that its URL names. First sends, retries, replays and tests all come through here. */
export class Sender implements Transport {
  private readonly shares: SocketShares;
  private readonly http: HttpTransport;
  private readonly links: Links;

  constructor(options: SenderOptions) {
    const { maxSockets = defaultMaxSockets(), userAgent, topicPrefix } = options;
    const egress = new Egress(options);
    const pool = new ConnectionPool(egress, maxSockets);
    this.shares = new SocketShares(maxSockets);
    this.http = new HttpTransport(pool, this.shares, userAgent);
    this.links = new Links({ egress, shares: this.shares, pool }, topicPrefix);
  }

  /** Whether a send that began now would get a socket. Ask before making its body. */
  hasRoom(endpoint: Pick<Endpoint, 'id'>): boolean {
    if (this.shares.hasRoom(endpoint.id) || this.links.has(endpoint.id)) return true;
    this.links.freeSockets();
    return this.shares.hasRoom(endpoint.id);
  }

  send(endpoint: Endpoint, message: Message): Promise<SendResult> {
    return isHttp(endpoint.secrets.url) ? this.http.send(endpoint, message) : this.links.send(endpoint, message);
  }

  close(): void {
    this.http.close();
    this.links.close();
  }
}
