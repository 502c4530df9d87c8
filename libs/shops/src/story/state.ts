import { hash } from 'node:crypto';
import type { OrderDto, ProductDto, Source } from '#contracts';
import { MILESTONE_TYPES, type Evidence, type Milestones, type MilestoneType } from '../adapter.js';
import { ZERO } from '../reading/money.js';
import { imbalanceOf } from './balance.js';
import type { State } from './observation.js';

/** 96 bits, as text that is safe to store whatever the shop sent. */
export const digest = (text: string): string => hash('sha256', text, 'base64url').slice(0, 16);

export const milestoneIdOf = (milestoneType: MilestoneType, id: string): string => digest(`${milestoneType}/${id}`);

export const timeOf = (text: string | null | undefined): number | undefined => (text ? Date.parse(text) : undefined);

/** A message that says "paid" and omits the state is of a paid order. */
export function withEvidence(order: OrderDto, evidence: readonly Evidence[]): OrderDto {
  return {
    ...order,
    status: order.status ?? (evidence.includes('cancelled') ? 'cancelled' : null),
    payment_status: order.payment_status ?? (evidence.includes('paid') ? 'paid' : null),
  };
}

/** Whether an order may be the object of the event for a milestone. An event never contradicts its type. */
const ALLOWS: Record<MilestoneType, (order: OrderDto) => boolean> = {
  paid: ({ payment_status }) => [null, 'paid', 'partially_refunded', 'refunded'].includes(payment_status),
  shipped: ({ fulfillment_status }) => fulfillment_status !== 'unfulfilled',
  refunded: ({ refunded_total }) => refunded_total !== ZERO,
};

export function orderState(order: OrderDto, milestones: Milestones): Partial<State> {
  const steps: State['steps'] = {};
  for (const milestoneType of MILESTONE_TYPES)
    steps[milestoneType] = ALLOWS[milestoneType](order)
      ? milestones[milestoneType]?.map(({ id, at }) => ({ id: milestoneIdOf(milestoneType, id), at: timeOf(at) }))
      : [];
  return {
    steps,
    status: order.status ?? undefined,
    refunded: order.refunded_total === null ? undefined : Number(order.refunded_total),
    cancelled: order.status === null ? undefined : order.status === 'cancelled',
    cancelledAt: timeOf(milestones.cancelledAt),
    cancellationId: milestones.cancellationId ? digest(milestones.cancellationId) : undefined,
    imbalance: imbalanceOf(order),
  };
}

/** A product that lists its variants has no stock of its own: the shop tells each variant's apart. */
export function productState({ variants, stock_quantity, in_stock, status }: ProductDto): Partial<State> {
  const hasStock = variants.length === 0 && (stock_quantity !== null || in_stock !== null);
  return { stock: hasStock ? `${stock_quantity}/${in_stock}` : undefined, listing: status ?? undefined };
}

/**
 * A save that changes nothing in the DTO still moves `updated_at`, so that is left out. The platform's own object
 * has more than the DTO, and is written differently by webhooks and the API: there the time stands for the rest.
 */
export const fingerprintOf = ({ options }: Source, dtoJson: string): string =>
  digest(options.payload === 'platform' ? dtoJson : dtoJson.replace(/"updated_at":"[^"]*"/, '"updated_at":null'));

/** The same entity has another fingerprint once one of these options is changed. */
export const shapeOf = ({ options: { payload, metadata_keys = [] } }: Source): string | undefined =>
  payload === 'dto' && metadata_keys.length === 0 ? undefined : digest(JSON.stringify([payload, metadata_keys]));
