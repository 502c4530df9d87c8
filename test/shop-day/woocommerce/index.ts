import { required, type TestShop } from '../test-shop.js';
import { catalogSteps, deletionSteps } from './catalog-steps.js';
import { changeSteps, droppedSteps } from './change-steps.js';
import { checkPlugin, rest, SHOP_URL } from './client.js';
import { figures } from './figures.js';
import { saleSteps } from './sale-steps.js';
import { PICKUP_POINT, prepare } from './setup.js';

export function testShop(): TestShop {
  const credentials = {
    type: 'consumer_key',
    consumer_key: required('WOOCOMMERCE_KEY'),
    consumer_secret: required('WOOCOMMERCE_SECRET'),
  };
  let remove = () => Promise.resolve();
  return {
    version: async () => `woocommerce-${(await rest('GET', 'system_status?_fields=environment')).environment.version}`,
    prepare,
    async connect(cartwire) {
      const made = await cartwire.api('POST', '/v1/sources', {
        platform: 'woocommerce',
        api_url: SHOP_URL,
        credentials,
        metadata_keys: [PICKUP_POINT],
      });
      expect([made.status, made.body.detail]).toEqual([201, undefined]);
      const path = `/v1/sources/${made.body.id}`;
      remove = async () => {
        await cartwire.api('DELETE', path);
        const left = await rest('GET', 'webhooks?per_page=100');
        expect(left.filter(({ delivery_url }: { delivery_url: string }) => delivery_url === made.body.url)).toEqual([]);
      };
      for (const state of ['created', 'active']) {
        const { body } = await cartwire.api('POST', `${path}/connect`);
        expect(body).toMatchObject({ ok: true, error: null, missing_permissions: [] });
        expect(body.webhooks[state]).toHaveLength(15);
      }
      return made.body;
    },
    day: [...catalogSteps, ...saleSteps, ...changeSteps, ...deletionSteps, ...droppedSteps],
    flush: () => checkPlugin('flush'),
    figures,
    disconnect: () => remove(),
  };
}
