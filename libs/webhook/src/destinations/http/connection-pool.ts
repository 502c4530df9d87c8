import { hash } from 'node:crypto';
import type { EndpointTls } from '#contracts';
import { secureContextFor, type Egress, type Peer } from '../../egress/egress.js';
import type { SendResult } from '../../sending/transport.js';
import { Sweeper } from '../sweeper.js';
import { Connection, type Post } from './connection.js';

/** How late a deadline may be noticed. */
const SWEEP_MS = 50;

/** Requests with the same key may share connections. */
export interface PoolTarget {
  key: string;
  url: URL;
  tls: EndpointTls | null;
}

export function poolTargetOf(url: URL, tls: EndpointTls | null): PoolTarget {
  return { key: tls ? `${url.origin} ${hash('sha256', JSON.stringify(tls))}` : url.origin, url, tls };
}

class Origin {
  readonly all = new Set<Connection>();
  /** The last one in is the next one out, so that what a burst opened falls idle and closes. */
  readonly idle: Connection[] = [];

  constructor(
    readonly peer: Peer,
    private readonly everyOrigin: Set<Connection>,
  ) {}

  add(connection: Connection): Connection {
    this.all.add(connection);
    this.everyOrigin.add(connection);
    return connection;
  }

  release(connection: Connection): void {
    this.idle.push(connection);
  }

  drop(connection: Connection): void {
    this.all.delete(connection);
    this.everyOrigin.delete(connection);
    const index = this.idle.indexOf(connection);
    if (index >= 0) this.idle.splice(index, 1);
  }
}

/**
 * Endpoints on one origin share its idle connections, and a request that finds none opens one. Nothing queues
 * here. The caller keeps its requests within `maxSockets`, and idle connections are closed to stay within it too.
 */
export class ConnectionPool {
  private readonly origins = new Map<string, Origin>();
  private readonly connections = new Set<Connection>();
  /** Sockets that count against `maxSockets` and are not HTTP's. */
  private lent = 0;
  private readonly sweeper = new Sweeper(SWEEP_MS, () => this.sweep());

  constructor(
    private readonly egress: Egress,
    private readonly maxSockets: number,
  ) {}

  post(target: PoolTarget, post: Post): Promise<SendResult> {
    const origin = this.origins.get(target.key) ?? this.addOrigin(target);
    const connection = origin.idle.pop() ?? this.open(origin);
    return connection.send(post);
  }

  /** Makes room for a socket of another protocol. Gives the function to call once that has closed. */
  lend(): () => void {
    this.makeRoom();
    this.lent++;
    return () => this.lent--;
  }

  close(): void {
    for (const connection of this.connections) connection.close('Cartwire is stopping', true);
    this.sweep();
  }

  private open(origin: Origin): Connection {
    this.makeRoom();
    return origin.add(new Connection(this.egress, origin.peer, origin));
  }

  private makeRoom(): void {
    if (this.connections.size + this.lent < this.maxSockets) return;
    for (const { idle } of this.origins.values()) if (idle[0]) return idle[0].close();
  }

  private addOrigin({ key, url, tls }: PoolTarget): Origin {
    const origin = new Origin({ url, context: tls ? secureContextFor(tls) : undefined }, this.connections);
    this.origins.set(key, origin);
    this.sweeper.start();
    return origin;
  }

  private sweep(): void {
    const now = performance.now();
    for (const [key, { all }] of this.origins) {
      for (const connection of all) if (connection.expiresAt <= now) connection.expire();
      if (all.size === 0) this.origins.delete(key);
    }
    if (this.origins.size === 0) this.sweeper.stop();
  }
}
