import { hash } from 'node:crypto';
import type { EndpointTls } from '#contracts';
import { secureContextFor, type Egress, type Peer } from '../egress/egress.js';
import { Connection, type Post, type SendResult } from './connection.js';

/** How late a deadline may be noticed. */
const SWEEP_MS = 50;

/** Requests with the same key may share connections. */
export interface Destination {
  key: string;
  url: URL;
  tls: EndpointTls | null;
}

export function destinationOf(url: URL, tls: EndpointTls | null): Destination {
  return { key: tls ? `${url.origin} ${hash('sha256', JSON.stringify(tls))}` : url.origin, url, tls };
}

class Origin {
  readonly all = new Set<Connection>();
  /** The last one in is the next one out, so that what a burst opened falls idle and closes. */
  readonly idle: Connection[] = [];

  constructor(readonly peer: Peer) {}

  release(connection: Connection): void {
    this.idle.push(connection);
  }

  drop(connection: Connection): void {
    this.all.delete(connection);
    const place = this.idle.indexOf(connection);
    if (place >= 0) this.idle.splice(place, 1);
  }
}

/**
 * Endpoints on one origin share its idle connections, and a request that finds none opens one. Nothing queues
 * here, so an endpoint that hangs takes nothing from its neighbours: its own concurrency limit is what bounds it.
 */
export class ConnectionPool {
  private readonly origins = new Map<string, Origin>();
  private sweeper: NodeJS.Timeout | undefined;

  constructor(private readonly egress: Egress) {}

  post(destination: Destination, post: Post): Promise<SendResult> {
    const origin = this.origins.get(destination.key) ?? this.addOrigin(destination);
    let connection = origin.idle.pop();
    if (!connection) origin.all.add((connection = new Connection(this.egress, origin.peer, origin)));
    return connection.send(post);
  }

  close(): void {
    for (const { all } of this.origins.values()) for (const connection of all) connection.close('Cartwire is stopping');
    this.sweep();
  }

  private addOrigin({ key, url, tls }: Destination): Origin {
    const origin = new Origin({ url, context: tls ? secureContextFor(tls) : undefined });
    this.origins.set(key, origin);
    this.sweeper ??= setInterval(() => this.sweep(), SWEEP_MS).unref();
    return origin;
  }

  private sweep(): void {
    const now = performance.now();
    for (const [key, { all }] of this.origins) {
      for (const connection of all) if (connection.expiresAt <= now) connection.expire();
      if (all.size === 0) this.origins.delete(key);
    }
    if (this.origins.size > 0) return;
    clearInterval(this.sweeper);
    this.sweeper = undefined;
  }
}
