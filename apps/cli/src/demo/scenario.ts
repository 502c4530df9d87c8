import { randomBytes } from 'node:crypto';
import { Client, type Schemas } from '#client';
import type { Lifetime } from '../local/lifetime.js';
import type { Stack } from '../local/stack.js';
import { waitFor } from './calls.js';
import { startErp } from './erp.js';
import { say, startReceiver } from './receivers.js';
import { Shop } from './shop.js';

type Delivery = Schemas['DeliveryDetail'];

const ORDER = { id: '1001', number: 'SO-1001', currency: 'EUR', total: '49.90' };

const newSecret = () => `whsec_${randomBytes(32).toString('base64')}`;
const printHeading = (title: string) => console.log(`\n${title}`);

/** What the demo does through the API, as an operator would. */
class Operator extends Client {
  /** Waits until the log shows the endpoint's one delivery in this state, and reports its attempts. */
  async watch(endpointId: string, status: Delivery['status']): Promise<Delivery> {
    const query = { endpoint_id: endpointId, status: [status] };
    const { id } = await waitFor(
      `a ${status} delivery`,
      async () => (await this.get('/v1/deliveries', { query })).data[0],
    );
    const delivery = await this.get('/v1/deliveries/{id}', { id });
    const answers = delivery.attempts.map(({ status_code }) => status_code).join(', ');
    say('Cartwire', `${id} is ${delivery.status}; its attempts got ${answers}`);
    return delivery;
  }
}

async function bookOrders(stack: Stack, operator: Operator, shop: Shop, lifetime: Lifetime): Promise<void> {
  printHeading('1. A shop publishes, to Kafka and by HTTP. Its ERP verifies each webhook and books it once.');
  const secret = newSecret();
  const erp = await startErp(stack.config.databaseUrl!, secret, lifetime);
  await operator.post('/v1/endpoints', {
    body: { description: 'ERP', url: erp.url, event_types: ['order.*'], secret },
  });
  await shop.publishToKafka('order.placed', ORDER);
  await shop.publishByHttp('order.paid', ORDER);
  await waitFor("the ERP's bookings", async () => (await erp.bookings()) === 2);
}

async function retryFlakyCrm(operator: Operator, shop: Shop): Promise<void> {
  printHeading('2. A flaky CRM fails each first attempt. The retry, about 5 s later, succeeds.');
  const secret = newSecret();
  const tried = new Set<string>();
  const url = await startReceiver('CRM', secret, ({ id }) => {
    if (tried.has(id)) return 200;
    tried.add(id);
    return 503;
  });
  const crm = await operator.post('/v1/endpoints', {
    body: { description: 'CRM', url, event_types: ['customer.*'], secret },
  });
  await shop.publishByHttp('customer.created', { id: '42', email: 'ada@example.com' });
  await operator.watch(crm.id, 'delivered');
}

async function replayToWarehouse(operator: Operator, shop: Shop): Promise<void> {
  printHeading('3. A broken warehouse uses up its retries, so the delivery goes to the dead-letter queue (DLQ).');
  const secret = newSecret();
  let broken = true;
  const warehouse = await operator.post('/v1/endpoints', {
    body: {
      description: 'Warehouse',
      url: await startReceiver('warehouse', secret, () => (broken ? 500 : 200)),
      event_types: ['product.*'],
      retry_schedule_seconds: [1, 1],
      secret,
    },
  });
  await shop.publishToKafka('product.updated', { id: '7', sku: 'MUG-BLUE', price: '12.50' });
  const dead = await operator.watch(warehouse.id, 'failed');

  printHeading('4. The warehouse is mended, and the operator replays the delivery from the DLQ.');
  broken = false;
  say('operator', `POST /v1/deliveries/${dead.id}/replay`);
  await operator.post('/v1/deliveries/{id}/replay', { id: dead.id });
  await operator.watch(warehouse.id, 'delivered');
}

export async function runScenario(stack: Stack, lifetime: Lifetime): Promise<void> {
  const operator = new Operator({ url: stack.apiUrl, token: stack.config.adminToken });
  const key = await operator.post('/v1/keys', { body: { name: 'Demo shop', role: 'publisher' } });
  const shop = new Shop(stack, key.token);
  await bookOrders(stack, operator, shop, lifetime);
  await retryFlakyCrm(operator, shop);
  await replayToWarehouse(operator, shop);
}
