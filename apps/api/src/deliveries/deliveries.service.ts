import { Injectable } from '@nestjs/common';
import { parseDeliveryId } from '#contracts';
import { storesFor, type Caller } from '../access/caller.js';
import { Endpoints } from '../endpoints/endpoints.service.js';
import type { Page } from '../http/fields.js';
import { toPage } from '../http/paging.js';
import { conflict, forbidden, notFound, Problem } from '../http/problem.js';
import { DeliveriesRepository, type DeliveryRecord, type DeliveryRow } from './deliveries.repository.js';
import type { DeliveryAction, DeliveryDetail, DeliveryQuery, DeliveryView } from './deliveries.schemas.js';
import { presentDelivery, presentDetail } from './delivery-views.js';

const owns = (endpointIds: string[] | null, row: DeliveryRow) => endpointIds?.includes(row.endpoint_id) ?? true;

const overtaken = () =>
  conflict('It has been redelivered, delivered or discarded since you saw it, so nothing was done');

@Injectable()
export class Deliveries {
  constructor(
    private readonly deliveries: DeliveriesRepository,
    private readonly endpoints: Endpoints,
  ) {}

  async list(caller: Caller, query: DeliveryQuery): Promise<Page<DeliveryView>> {
    const rows = await this.deliveries.list({ ...query, storeIds: storesFor(caller, query.store_id) }, query);
    const own = await this.endpoints.idsWithin(caller);
    return toPage(
      rows,
      query.limit,
      ({ position }) => position,
      (row) => presentDelivery(row, owns(own, row)),
    );
  }

  async ofEvents(caller: Caller, seqs: number[]): Promise<DeliveryView[]> {
    const own = await this.endpoints.idsWithin(caller);
    return (await this.deliveries.ofEvents(seqs)).map((row) => presentDelivery(row, owns(own, row)));
  }

  async get(caller: Caller, id: string): Promise<DeliveryDetail> {
    const row = await this.find(caller, id);
    return presentDetail(caller, row, owns(await this.endpoints.idsWithin(caller), row));
  }

  /** One that is waiting to be sent anyway stays as it is, so asking twice does not send twice. */
  async replay(caller: Caller, id: string, { version }: DeliveryAction): Promise<DeliveryDetail> {
    const row = await this.findOwn(caller, id);
    if (row.erased_at) throw conflict('Its event is erased, and is never sent again');
    if (!row.replayable) throw conflict('Its endpoint is deleted');
    const outcome = await this.deliveries.command(caller, 'replay', { ...row, version });
    if (outcome === 'needless' && version !== undefined) throw overtaken();
    const detail = await this.get(caller, id);
    // A stored replay takes effect before any further send, so the answer shows it even while the log is behind.
    return outcome === 'stored' ? { ...detail, status: 'held', reason: 'replay', next_attempt_at: null } : detail;
  }

  /** It is confirmed only once the log shows it. The endpoint's owner then knows of it, and Kafka has it for a restore. */
  async discard(caller: Caller, id: string, { version }: DeliveryAction): Promise<DeliveryDetail> {
    const row = await this.findOwn(caller, id);
    if (row.status === 'delivered' || row.status === 'pending')
      throw conflict(`A delivery that is ${row.status} cannot be discarded`);
    const outcome = await this.deliveries.command(caller, 'discarded', { ...row, version });
    // One who asks again after a 503 must not be told that it is discarded before that is so.
    if (outcome === 'needless' && version !== undefined && !(await this.deliveries.isBeingCancelled(row)))
      throw overtaken();
    if (outcome === 'stored' || !(await this.deliveries.hasEnded(row)))
      throw new Problem(
        503,
        'unavailable',
        'The discard is stored, but delivery or audit has yet to carry it out. Ask again to have it confirmed.',
      );
    return this.get(caller, id);
  }

  private async find(caller: Caller, id: string): Promise<DeliveryRecord> {
    const parts = parseDeliveryId(id);
    const row = parts && (await this.deliveries.find(caller.storeIds, parts.eventId, parts.endpointId));
    if (!row) throw notFound('delivery', id);
    return row;
  }

  private async findOwn(caller: Caller, id: string): Promise<DeliveryRecord> {
    const row = await this.find(caller, id);
    if (!owns(await this.endpoints.idsWithin(caller), row))
      throw forbidden('Its endpoint is not among those that your key covers');
    return row;
  }
}
