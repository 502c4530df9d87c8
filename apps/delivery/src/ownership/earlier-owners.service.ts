import { Injectable } from '@nestjs/common';
import { Database, Settings } from '#database';
import type { AssignedPartition } from '#kafka';
import { keyOf, lowered, readNote, writeNote, type OpenRequests } from './hand-over-note.js';
import { LEASE_MS, readOthersLeases } from './leases.repository.js';
import { Leases } from './leases.service.js';
import { Ownership } from './ownership.service.js';

/** How long a request that no note lists may take: the longest load of a payload, and the longest timeout after it. */
const LONGEST_REQUEST_MS = 40_000;
/** A request whose lease was just seen counts for this long, even past its deadline. */
const SEEN_MS = 1000;
/** Only a holder's youngest lease for an endpoint is read. Others can be a renewal older, so trust ends this much earlier. */
const LEASE_MARGIN_MS = 2000;

interface InheritedRequests extends OpenRequests {
  partition: number;
  learnedAt: number;
  /** Until when Postgres is sure to have its leases, on the clock of `performance.now()`. 0 if it had none. */
  leasedUntil: number;
}

/**
 * The requests that earlier owners of this process's endpoints still have in flight. The commit that hands a partition
 * over lists them. They count until their holder tells of their end, their leases end, or their deadline has passed.
 */
@Injectable()
export class EarlierOwners {
  private partitions: readonly AssignedPartition[] = [];
  private known: InheritedRequests[] = [];
  /** Requests in flight by endpoint. */
  private counts = new Map<string, number>();
  /** The earliest `leasedUntil` by endpoint. */
  private leasedUntil = new Map<string, number>();
  private notesReadAt = 0;

  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly ownership: Ownership,
    private readonly leases: Leases,
  ) {}

  get haveRequests(): boolean {
    return this.known.length > 0;
  }

  requestsTo(endpointId: string): number {
    return this.haveRequests ? (this.counts.get(endpointId) ?? 0) : 0;
  }

  /** Whether any of an endpoint's deliveries may be in flight elsewhere without a lease to show which. */
  haveUnleased(endpointId: string): boolean {
    return this.haveRequests && (this.leasedUntil.get(endpointId) ?? Infinity) <= performance.now();
  }

  /**
   * Whether commands and reviews may end none of an endpoint's rows for now. To end a row whose request is still open,
   * with no lease to show it, would let the next event of its entity go beside that request.
   */
  haveUnleasedOrdered(endpointId: string): boolean {
    return this.haveUnleased(endpointId) && this.settings.endpoints.get(endpointId)?.ordering === 'entity';
  }

  /**
   * Whether a lease that was in force at `askedAt` may have run out since. A query that was slow to reach Postgres may
   * then have taken a delivery in flight for a free one, so its answer must be dropped.
   */
  hasLeaseLapsedSince(askedAt: number): boolean {
    // A rebalance replaces what was known of the leases.
    if (this.haveRequests && this.notesReadAt > askedAt) return true;
    const now = performance.now();
    return this.known.some(({ leasedUntil }) => leasedUntil > askedAt && leasedUntil <= now);
  }

  readNotes(partitions: readonly AssignedPartition[]): void {
    const now = performance.now();
    this.partitions = partitions;
    this.notesReadAt = now;
    this.keep(
      partitions.flatMap(({ partition, note }) =>
        readNote(note, now)
          .filter(({ holder }) => holder !== this.leases.shortHolder)
          .map((one) => ({ ...one, partition, learnedAt: now, leasedUntil: 0 })),
      ),
    );
  }

  /**
   * Takes a holder's word on how many requests are left. Says whether any endpoint has more room now. An entry stays
   * at 0, because the outcomes of its requests may not have reached the backlog yet.
   */
  readEnds(note: string): boolean {
    return this.keep(lowered(this.known, readNote(note, performance.now())));
  }

  /** Has the next commits tell of this process's own requests, and of those that it has inherited. */
  writeNotes(own: readonly OpenRequests[]): void {
    const all = [
      ...this.known,
      ...own.map((one) => ({ ...one, partition: this.ownership.partitionOf(one.endpointId) })),
    ];
    const now = performance.now();
    for (const assigned of this.partitions)
      assigned.note = writeNote(
        all.filter(({ partition, until }) => partition === assigned.partition && until > now),
        now,
      );
  }

  /** Corrects the notes by the leases in Postgres. Says whether any endpoint has more room now. */
  async readLeases(): Promise<boolean> {
    const askedAt = performance.now();
    const rows = await readOthersLeases(this.database, this.leases.holder);
    const youngest = new Map<string, number>();
    for (const { holder, age_ms } of rows) youngest.set(holder, Math.min(age_ms, youngest.get(holder) ?? Infinity));
    const expired = new Set(
      rows.filter(({ age_ms }) => age_ms >= LEASE_MS).map(({ holder, endpoint_id }) => keyOf(holder, endpoint_id)),
    );
    const isMissingFromLeases = ({ holder, endpointId, leased, learnedAt }: InheritedRequests) => {
      if (learnedAt > askedAt) return true;
      // A holder whose leases have run out may only have lost Postgres.
      if (leased) return expired.has(keyOf(holder, endpointId));
      return (youngest.get(holder) ?? Infinity) > askedAt - learnedAt;
    };
    const noted = new Map(this.known.map((one) => [keyOf(one.holder, one.endpointId), one]));
    const leased = rows
      .filter(
        ({ endpoint_id, count, age_ms }) => count > 0 && age_ms < LEASE_MS && !this.ownership.hasLost(endpoint_id),
      )
      .map(({ holder, endpoint_id, count, age_ms }): InheritedRequests => ({
        holder,
        endpointId: endpoint_id,
        count,
        until: Math.max(
          askedAt + SEEN_MS,
          noted.get(keyOf(holder, endpoint_id))?.until ?? askedAt + LONGEST_REQUEST_MS,
        ),
        leased: true,
        handOver: noted.get(keyOf(holder, endpoint_id))?.handOver ?? 0,
        partition: this.ownership.partitionOf(endpoint_id),
        learnedAt: askedAt,
        leasedUntil: askedAt + LEASE_MS - age_ms - LEASE_MARGIN_MS,
      }));
    return this.keep([...this.known.filter(isMissingFromLeases).map((one) => ({ ...one, leasedUntil: 0 })), ...leased]);
  }

  /** Forgets the requests that are past their deadline. Says whether any endpoint has more room now. */
  expire(): boolean {
    const now = performance.now();
    // Until then commits repeat the notes as they came, for whoever follows a crash of this process.
    if (!this.haveRequests && this.ownership.sending) for (const assigned of this.partitions) assigned.note = '';
    return this.known.some(({ until }) => until <= now) && this.keep(this.known.filter(({ until }) => until > now));
  }

  private keep(known: InheritedRequests[]): boolean {
    const before = this.counts;
    this.known = known;
    this.counts = new Map();
    this.leasedUntil = new Map();
    for (const { endpointId, count, leasedUntil } of known) {
      this.counts.set(endpointId, (this.counts.get(endpointId) ?? 0) + count);
      this.leasedUntil.set(endpointId, Math.min(leasedUntil, this.leasedUntil.get(endpointId) ?? Infinity));
    }
    return [...before].some(([key, count]) => (this.counts.get(key) ?? 0) < count);
  }
}
