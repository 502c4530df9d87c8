import type { Delivery } from '#contracts';

const ROW_BYTES = 1000;
const BYTES_PER_INSERT = 1 << 20;

export interface Insert {
  deliveries: Delivery[];
  bytes: number;
}

/** Divides deliveries, in their order, into inserts that are small enough to let other statements pass between them. */
export function insertsOf(deliveries: readonly Delivery[]): Insert[] {
  const inserts: Insert[] = [];
  for (const delivery of deliveries) {
    let insert = inserts.at(-1);
    if (!insert || insert.bytes >= BYTES_PER_INSERT) {
      insert = { deliveries: [], bytes: 0 };
      inserts.push(insert);
    }
    const sharesBody = insert.deliveries.at(-1)?.event === delivery.event;
    insert.bytes += ROW_BYTES + (sharesBody ? 0 : delivery.event.body.length);
    insert.deliveries.push(delivery);
  }
  return inserts;
}
