import { setTimeout as sleep } from 'node:timers/promises';
import type { Step } from '../test-shop.js';
import { fillCart, rest } from './client.js';
import { buy, change, millsLeft, refund, refundUnit, ship, step } from './order-actions.js';
import { COUPON, made, PICKUP_POINT, RUN } from './setup.js';

const { order, product } = made;
let declinedCart: Awaited<ReturnType<typeof fillCart>>;

/** 3 × 21.49 at 19 % and 10.70 at 7 %, less a tenth, make 67.65. Shipping is 5.00 and 19 %. */
const TRANSFER = {
  status: 'on_hold',
  payment_status: 'pending',
  shipping_total: '5.00',
  tax_total: '10.84',
  total: '73.60',
  customer: { id: null, last_name: "O'Neill" },
  billing_address: { company: 'A & B GmbH', line1: 'Große Gasse 5' },
  shipping_method: { name: 'Pack & post' },
  note: 'Ring & wait',
  lines: [
    {
      name: 'Salt & "Pepper" Mill',
      quantity: 3,
      total: '48.76',
      tax_total: '9.26',
      tax_rate: '19',
      options: [],
      parts: [],
    },
    {
      name: 'Green Tea - Large',
      quantity: 1,
      total: '9.00',
      tax_total: '0.63',
      tax_rate: '7',
      options: [{ name: 'Size', value: 'Large' }],
    },
  ],
  coupons: [COUPON],
  payments: [],
  refunds: [],
  shipments: [],
  rounding_total: '0.00',
};

const MILL = `MILL/${RUN}`;
const SCRATCHED = {
  amount: '19.34',
  tax_total: '3.09',
  reason: 'Scratched & dented',
  lines: [{ sku: MILL, quantity: 1, total: '16.25', tax_total: '3.09' }],
};

export const saleSteps: Step[] = [
  step(
    'a guest checks out with a coupon, to pay by transfer',
    () => buy('transfer', 'bacs', { [product.mill]: 3, [product.large]: 1 }, COUPON),
    () => [
      ['order.placed', order.transfer, TRANSFER],
      millsLeft(37),
      ['inventory.updated', product.large, { quantity: 7 }],
    ],
  ),
  step(
    'the transfer arrives',
    () => change(order.transfer, { status: 'processing', transaction_id: 'SEPA-4711' }),
    () => [
      [
        'order.paid',
        order.transfer,
        { payment_status: 'paid', payments: [{ transaction_id: 'SEPA-4711', method: 'bacs', amount: '73.60' }] },
      ],
    ],
  ),
  step(
    'a pickup point is noted',
    () => change(order.transfer, { meta_data: [{ key: PICKUP_POINT, value: { id: 17, name: 'Kiosk & Co' } }] }),
    () => [['order.updated', order.transfer, { metadata: { [PICKUP_POINT]: { id: 17, name: 'Kiosk & Co' } } }]],
  ),
  step(
    'the order’s address is corrected',
    () => change(order.transfer, { shipping: { address_1: 'Kleine Gasse 6' } }),
    () => [['order.updated', order.transfer, { shipping_address: { line1: 'Kleine Gasse 6' } }]],
  ),
  step(
    'a part is shipped',
    () => ship(order.transfer, 0, 'P0'),
    () => [
      [
        'order.shipped',
        order.transfer,
        {
          fulfillment_status: 'partial',
          tracking: [{ number: 'P0' }],
          shipments: [{ tracking: [{ number: 'P0' }], lines: [{ sku: MILL, quantity: 3 }] }],
        },
      ],
    ],
  ),
  step(
    'its tracking number is corrected',
    () => ship(order.transfer, 0, 'P1'),
    () => [['order.updated', order.transfer, { tracking: [{ number: 'P1' }] }]],
  ),
  step(
    'the rest is shipped',
    () => ship(order.transfer, 1, 'P2'),
    () => [
      [
        'order.shipped',
        order.transfer,
        { fulfillment_status: 'fulfilled', tracking: [{ number: 'P1' }, { number: 'P2', carrier: 'dhl' }] },
      ],
    ],
  ),
  step(
    'the shipped order is completed',
    () => change(order.transfer, { status: 'completed' }),
    () => [['order.updated', order.transfer, { status: 'completed' }]],
  ),
  step(
    'a part is refunded',
    () => refundUnit(order.transfer, SCRATCHED.reason, 16.25, 3.09),
    () => [
      [
        'order.refunded',
        order.transfer,
        { refunded_total: '19.34', payment_status: 'partially_refunded', refunds: [SCRATCHED] },
      ],
    ],
  ),
  step(
    'the rest is refunded',
    () => refund(order.transfer, '54.26'),
    () => [
      [
        'order.refunded',
        order.transfer,
        {
          refunded_total: '73.60',
          payment_status: 'refunded',
          refunds: [SCRATCHED, { amount: '54.26', reason: null, lines: [] }],
        },
      ],
    ],
  ),
  step(
    'a guest pays by card in the checkout',
    () => buy('card', 'check_card', { [product.mill]: 1 }),
    () => [
      ['order.placed', order.card, { total: '27.44', payment_method: { name: 'Card & wallet' } }],
      ['order.paid', order.card, { payment_status: 'paid', payments: [{ transaction_id: `charge-${order.card}` }] }],
      millsLeft(36),
    ],
  ),
  step(
    'that order is completed, and the webhook is late',
    () => change(order.card, { status: 'completed' }),
    () => [
      [
        'order.shipped',
        order.card,
        { fulfillment_status: 'fulfilled', shipments: [{ lines: [{ sku: MILL, quantity: 1 }] }] },
      ],
    ],
    { late: true },
  ),
  step(
    'a refund overtakes it',
    () => refund(order.card, '2.00'),
    () => [['order.refunded', order.card, { refunded_total: '2.00' }]],
  ),
  step(
    'a card is declined',
    async () => {
      declinedCart = await fillCart({ [product.mill]: 1 });
      await declinedCart.checkOut('check_card', { declined: true });
      order.declined = String((await rest('GET', 'orders?orderby=id&per_page=1'))[0].id);
    },
    () => [['order.placed', order.declined, { payment_status: 'failed' }]],
  ),
  step(
    'the second card works',
    async () => {
      // WooCommerce reports a lack of stock if an order holds it twice within the same second.
      await sleep(1000);
      await declinedCart.checkOut('check_card');
    },
    () => [['order.paid', order.declined, { payment_status: 'paid' }], millsLeft(35)],
  ),
];
