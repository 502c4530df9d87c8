import { subscribe } from '../flows/subscribe.js';
import { eventually, type Installation } from '../rig/index.js';
import { newSource } from '../shops/harness.js';
import { shopifyOrder } from '../shops/shopify-order.js';
import { clientOf } from './client.js';
import { indexed } from './search.js';

export function story(installation: () => Installation): void {
  test.concurrent(
    "an order's story has all that names it, from whichever event, and nothing of another source",
    async () => {
      const cw = installation();
      const root = clientOf(cw);
      const store_id = 'twice-told';
      await root.post('/v1/stores', { id: store_id });
      const erp = await subscribe(cw, undefined, { store_ids: [store_id], event_types: ['invoice.*'] });
      const [shop, other] = [await newSource(cw, 'shopify', store_id), await newSource(cw, 'shopify', store_id)];
      const order = shopifyOrder('5501');
      await shop.send(order, 'orders/create');
      await other.send(order.replaceAll('1042', '77').replaceAll(/"20\d\d-/g, '"2019-'), 'orders/create');
      await shop.send({ id: 1, order_id: 5501 }, 'order_transactions/create');
      await other.send({ id: 2, order_id: 5501 }, 'order_transactions/create');
      const event = (type, object) => ({ type, store_id, data: { object } });
      const published = await erp.publishAll([
        event('invoice.issued', { id: 'I1', order_number: 1042 }),
        event('shipment.created', { id: 'P1', order_id: 'gid://shopify/Order/5501' }),
        event('shipment.delivered', { id: 'P1' }),
        event('order.note_added', { id: 9, order_id: 5501 }),
        event('product.updated', { id: 5501 }),
        event('order.picked', { id: 5502, lines: [{ product_id: 5501 }] }),
        event('shipment.created', { id: 'P2', order_id: 5502 }),
        event('invoice.drafted', { id: 'I1', order_id: 5503 }),
      ]);
      await erp.logged({ delivered: 2 });
      const from = async ({ id }) => (await root.get(`/v1/events?source_id=${id}`)).data;
      const [own, foreign] = await eventually(async () => {
        const both = [await from(shop), await from(other)];
        for (const events of both)
          expect(events.map(({ type }) => type)).toEqual(
            expect.arrayContaining(['order.placed', 'order_transactions.create']),
          );
        for (const id of published) await root.get(`/v1/events/${id}`);
        return both.map((events) => events.map(({ id }) => id));
      });
      const told = async (id: string) => (await root.all(`/v1/events/${id}/story?limit=3`)).map(({ id }) => id).sort();
      const expectStories = async () => {
        for (const id of [...own, published[0]])
          expect(await told(id)).toEqual([...own, ...published.slice(0, 4)].sort());
        expect(await told(foreign[0])).toEqual([...foreign, ...published.slice(1, 4)].sort());
        expect(await told(published[4])).toEqual([published[4]]);
        expect(await told(published[6])).toEqual(published.slice(5, 7).sort());
      };
      await eventually(expectStories);
      await indexed(cw);
      await expectStories();
      const { data } = await root.get(`/v1/events/${own[0]}/story`);
      expect(data.find(({ id }) => id === published[0]).deliveries).toEqual(
        expect.arrayContaining([expect.objectContaining({ endpoint_id: erp.id, status: 'delivered' })]),
      );
    },
  );
}
