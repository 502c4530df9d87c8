import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { endSequence, type DeliveryStatus, type Step } from '#contracts';
import { Database, issueCommands, ORDER_NUMBER_BYTES, type DeliveryKey, type WantedDelivery } from '#database';
import type { Caller } from '../access/caller.js';
import { Changes } from '../changes/changes.service.js';
import type { PageQuery } from '../http/fields.js';
import { cursorText, cursorTime, readCursor } from '../http/paging.js';
import { waitUntil } from '../jobs/wait-until.js';
import { Conditions } from '../storage/conditions.js';
import { LogReader } from '../storage/log-reader.service.js';
import { needsIndex, SearchIndex, limitToSlice } from '../storage/search-index.service.js';
import {
  deliveryConditions,
  FEW_EVENTS,
  accessPathOf,
  throughEvents,
  type ScopedFilter,
} from './delivery-conditions.js';

export interface DeliveryRow extends DeliveryKey {
  type: string;
  store_id: string;
  account_id: string | null;
  entity_id: string | null;
  /** The start of its event's body, if that is about an order. */
  order_start: Buffer | null;
  endpoint_url: string | null;
  replayable: boolean;
  version: number;
  status: DeliveryStatus;
  status_code: number | null;
  updated_at: Date;
  reason: string | null;
  next_attempt_at: number | null;
  attempt_count: number;
  latency_ms: number | null;
  error: string | null;
  /** Its place in the list. */
  position: unknown;
}

export interface DeliveryRecord extends DeliveryRow {
  steps: Omit<Step, 'event' | 'endpoint_id'>[];
  erased_at: Date | null;
  body: Buffer;
}

/** Completes the few rows of a page, once they are chosen. They have their events' `entity_id`, `erased_at` and `body`. */
const described = (page: string, ...columns: string[]) => `
  SELECT d.accepted_at, d.event_id, d.endpoint_id, d.type, d.store_id, d.entity_id, d.status, d.status_code, d.updated_at,
    ${['told.*', ...columns].join()}, (SELECT account_id FROM stores WHERE id = d.store_id COLLATE "default"), p.url AS endpoint_url,
    coalesce(d.sequence, 0) AS version, p.deleted_at IS NULL AND d.erased_at IS NULL AS replayable,
    CASE WHEN d.type LIKE 'order%' THEN substring(d.body FOR ${ORDER_NUMBER_BYTES}) END AS order_start
  FROM (${page}) d LEFT JOIN endpoints p ON p.id = d.endpoint_id, LATERAL (
    SELECT count(attempt) AS attempt_count,
      max(reason) FILTER (WHERE sequence = d.sequence) AS reason,
      max(next_attempt_at) FILTER (WHERE sequence = d.sequence) AS next_attempt_at,
      (array_agg(attempt->'latency_ms' ORDER BY at DESC) FILTER (WHERE attempt IS NOT NULL))[1] AS latency_ms,
      coalesce(max(step.error) FILTER (WHERE sequence = d.sequence),
        (array_agg(attempt->>'error' ORDER BY at DESC) FILTER (WHERE attempt IS NOT NULL))[1]) AS error
    FROM jsonb_to_recordset(d.steps) AS step(sequence bigint, at float8, reason text, next_attempt_at float8, attempt jsonb, error text)) told`;

const OF_DELIVERY = '(accepted_at, event_id, endpoint_id) = ($1, $2, $3)';
/** The values for {@link OF_DELIVERY}, and then the sequence that a discard gives the delivery. */
const endOf = (row: DeliveryRow) => [
  row.accepted_at,
  row.event_id,
  row.endpoint_id,
  endSequence(row.version, 'cancelled'),
];

const keyPosition = z.tuple([cursorTime, cursorText, cursorText]);
const eventPosition = z.tuple([z.int(), cursorText]);

@Injectable()
export class DeliveriesRepository {
  constructor(
    private readonly database: Database,
    private readonly changes: Changes,
    private readonly log: LogReader,
    private readonly index: SearchIndex,
  ) {}

  /** Newest first, and one row more than `limit` if there is one. */
  async list(filter: ScopedFilter, page: PageQuery): Promise<DeliveryRow[]> {
    return (await this.readsThroughEvents(filter, page))
      ? this.listThroughEvents(filter, page)
      : this.listDirectly(filter, page);
  }

  /** An event that was published again has its deliveries twice: the newest counts. */
  async find(storeIds: string[] | null, eventId: string, endpointId: string): Promise<DeliveryRecord | undefined> {
    const where = new Conditions()
      .add('event_id = ? AND endpoint_id = ?', eventId, endpointId)
      .among('store_id', storeIds);
    const page = `SELECT * FROM ${throughEvents(where)} d WHERE ${where.sql} ORDER BY accepted_at DESC LIMIT 1`;
    const [row] = await this.log.rows<DeliveryRecord>(
      described(page, 'd.steps', 'd.erased_at', 'd.body'),
      where.values,
    );
    return row;
  }

  /** All deliveries of the events at some places in the log. */
  ofEvents(seqs: number[]): Promise<DeliveryRow[]> {
    const where = new Conditions().add('seq = ANY(?)', seqs);
    const page = `SELECT * FROM ${throughEvents(where)} d WHERE ${where.sql}`;
    return this.log.rows(`${described(page)} ORDER BY d.endpoint_id`, where.values);
  }

  /** Asks the endpoint's owner, and waits a while for the log. A command is `needless` where it cannot apply. */
  async command(
    caller: Caller,
    action: 'replay' | 'discarded',
    delivery: WantedDelivery,
  ): Promise<'needless' | 'stored' | 'logged'> {
    const [id] = await this.changes.inSql(caller, (transaction) => issueCommands(transaction, action, [delivery]));
    if (id === undefined) return 'needless';
    const logged = async () => (await this.database.rows('SELECT FROM commands WHERE id = $1', [id])).length === 0;
    return (await waitUntil(logged)) ? 'logged' : 'stored';
  }

  /** Whether a command to cancel the run of this `version` is still on its way to the log. */
  async isBeingCancelled(row: DeliveryRow): Promise<boolean> {
    return (
      (await this.database.rows(`SELECT FROM commands WHERE ${OF_DELIVERY} AND sequence = $4`, endOf(row))).length > 0
    );
  }

  /**
   * Waits a while for the log to show the run of this `version` as cancelled or delivered, and says whether it does.
   * A discard that waits behind a replay ends a later run, and the log must show that one.
   */
  hasEnded(row: DeliveryRow): Promise<boolean> {
    const text = `SELECT FROM deliveries WHERE ${OF_DELIVERY} AND sequence >= greatest($4,
      (SELECT max(sequence) FROM commands WHERE ${OF_DELIVERY} AND action IN ('discarded', 'erased')))`;
    return waitUntil(async () => (await this.database.rows(text, endOf(row))).length > 0);
  }

  private async readsThroughEvents(filter: ScopedFilter, { cursor }: PageQuery): Promise<boolean> {
    if (filter.event_id ?? filter.entity_id) return true;
    const path = accessPathOf(filter);
    if (path !== 'whichever') return path === 'events';
    // Later pages go the way of the first.
    if (cursor) return readCursor(z.union([keyPosition, eventPosition]), cursor)!.length === 2;
    return this.index.hasAtMost(FEW_EVENTS, filter);
  }

  private async listThroughEvents(filter: ScopedFilter, { cursor, limit }: PageQuery): Promise<DeliveryRow[]> {
    const [seq, endpointId] = readCursor(eventPosition, cursor) ?? [];
    const range = { first: 0, last: seq ?? Number.MAX_SAFE_INTEGER };
    const areFew = (filter.event_id ?? filter.entity_id) !== undefined;
    const rows: DeliveryRow[] = [];
    for await (const slice of !areFew && needsIndex(filter) ? this.index.slices(filter, range, 'desc') : [range]) {
      const where = deliveryConditions(filter)
        .add('d.entity_id = ?', filter.entity_id)
        .add('(d.seq < ? OR d.endpoint_id < ?)', seq, endpointId);
      const order = `ORDER BY ${limitToSlice(where, 'd', slice, areFew)} DESC, d.endpoint_id DESC`;
      const wanted = where.param(limit + 1 - rows.length);
      const page = `SELECT * FROM ${throughEvents(where, slice)} d WHERE ${where.sql} ${order} LIMIT ${wanted}`;
      const text = `${described(page, 'json_build_array(d.seq, d.endpoint_id) AS position')} ${order}`;
      rows.push(...(await this.log.rows<DeliveryRow>(text, where.values)));
      if (rows.length > limit) break;
    }
    return rows;
  }

  private async listDirectly(filter: ScopedFilter, { cursor, limit }: PageQuery): Promise<DeliveryRow[]> {
    const [time, eventId, endpointId] = readCursor(keyPosition, cursor) ?? [];
    const where = deliveryConditions(filter).add(
      'd.accepted_at <= ? AND (d.accepted_at, d.event_id, d.endpoint_id) < (?, ?, ?)',
      time,
      time,
      eventId,
      endpointId,
    );
    const order = 'ORDER BY d.accepted_at DESC, d.event_id DESC, d.endpoint_id DESC';
    const page = `
      SELECT * FROM (SELECT * FROM deliveries d WHERE ${where.sql} ${order} LIMIT ${where.param(limit + 1)}) d LEFT JOIN LATERAL (
        SELECT entity_id, erased_at, body FROM events WHERE id = d.event_id AND accepted_at = d.accepted_at LIMIT 1) e ON true`;
    const rows = await this.log.rows<DeliveryRow>(`${described(page)} ${order}`, where.values);
    return rows.map((row) => ({ ...row, position: [row.accepted_at, row.event_id, row.endpoint_id] }));
  }
}
