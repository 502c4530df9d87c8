import type { Entity, Milestone, Milestones } from '../adapter.js';
import { carries } from '../reading/fields.js';
import { ZERO } from '../reading/money.js';
import { refunds } from './woocommerce.refunds.js';
import { shipments } from './woocommerce.shipping.js';
import { plain } from './woocommerce.text.js';

const milestones = (steps: { id: string; created_at: string | null }[] | null | undefined): Milestone[] | undefined =>
  steps?.map(({ id, created_at }) => ({ id, at: created_at }));

/**
 * Only an order's notes date its cancellation. They come newest first, and name the status in English or in the
 * shop's language.
 */
function cancelledAt({ extras }: Entity): string | null {
  const status = extras?.statuses?.list().find((one) => one.text('slug') === 'cancelled');
  const names = ['Cancelled', (status && plain(status, 'name')) ?? []].flat();
  const note = extras?.notes?.list().find((one) => names.some((name) => plain(one, 'note')?.includes(name)));
  return note?.time('date_created_gmt') ?? null;
}

export function milestonesOf(entity: Entity): Milestones {
  const paidAt = entity.fields.time('date_paid_gmt');
  const payments = paidAt ? [{ id: 'paid', at: paidAt }] : [];
  return {
    paid: carries(entity.fields, 'date_paid_gmt') ? payments : undefined,
    shipped: milestones(shipments(entity)),
    // A refund of nothing only takes goods back.
    refunded: milestones(refunds(entity)?.filter(({ amount }) => amount !== ZERO)),
    cancelledAt: cancelledAt(entity),
  };
}
