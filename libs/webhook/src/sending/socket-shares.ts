import { LRUCache } from 'lru-cache';
import type { Endpoint } from '#contracts';
import type { SendResult } from './transport.js';

/** More than this would take too much memory: a TLS connection holds about 100 KB. */
const MOST_SOCKETS = 4096;
const PROMPT_MS = 2000;
/** The part of all sockets that an endpoint must leave free. */
const RESERVE = { prompt: 0, untried: 1 / 8, slow: 1 / 2 };

/** Half of the process's descriptors are left for Kafka, Postgres, shops and incoming requests. */
export function defaultMaxSockets(): number {
  // Otherwise the report looks up the name of every open socket's peer.
  Object.assign(process.report, { excludeNetwork: true });
  const { userLimits } = process.report.getReport() as { userLimits?: { open_files: { soft: number | 'unlimited' } } };
  const descriptors = userLimits?.open_files.soft;
  return typeof descriptors === 'number' ? Math.min(Math.floor(descriptors / 2), MOST_SOCKETS) : MOST_SOCKETS;
}

/**
 * Divides the sockets among endpoints. The more an endpoint holds, the more must be free before it gets another, so
 * that the one that uses most waits first. Those that have not shown that they answer promptly leave a reserve.
 */
export class SocketShares {
  private busy = 0;
  private readonly inUse = new Map<string, number>();
  /** By endpoint, whether its last request ended promptly. */
  private readonly wasPrompt = new LRUCache<string, boolean>({ max: 100_000 });

  constructor(readonly maxSockets: number) {}

  /** The error for an endpoint that got no socket. */
  get shortage(): string {
    return `no socket is free for this endpoint: the limit is ${this.maxSockets} for all endpoints`;
  }

  hasRoom(endpointId: string): boolean {
    const inUse = this.inUse.get(endpointId) ?? 0;
    const available = this.maxSockets * (1 - this.reserveFor(endpointId, inUse)) - this.busy;
    return inUse < available / 2;
  }

  take(endpointId: string): boolean {
    if (!this.hasRoom(endpointId)) return false;
    this.busy++;
    this.inUse.set(endpointId, (this.inUse.get(endpointId) ?? 0) + 1);
    return true;
  }

  release({ id, timeout_ms }: Pick<Endpoint, 'id' | 'timeout_ms'>, { latency_ms, local_fault }: SendResult): void {
    this.busy--;
    const inUse = this.inUse.get(id)! - 1;
    if (inUse > 0) this.inUse.set(id, inUse);
    else this.inUse.delete(id);
    if (!local_fault) this.wasPrompt.set(id, latency_ms < Math.min(PROMPT_MS, timeout_ms));
  }

  private reserveFor(endpointId: string, inUse: number): number {
    const wasPrompt = this.wasPrompt.peek(endpointId);
    if (wasPrompt) return RESERVE.prompt;
    return wasPrompt === undefined && inUse === 0 ? RESERVE.untried : RESERVE.slow;
  }
}
