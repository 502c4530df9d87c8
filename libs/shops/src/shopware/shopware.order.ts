import type { AddressDto, OrderDto, OrderLineDto } from '#contracts';
import type { Entity } from '../adapter.js';
import { joinLines, method, unlessBlank } from '../reading/address.js';
import type { Fields } from '../reading/fields.js';
import { absolute, minus, percent, sum, ZERO } from '../reading/money.js';

const STATUSES = new Map<string | null, OrderDto['status']>([
  ['open', 'pending'],
  ['in_progress', 'processing'],
  ['completed', 'completed'],
  ['cancelled', 'cancelled'],
]);

const PAYMENT_STATUSES = new Map<string | null, OrderDto['payment_status']>([
  ['authorized', 'authorized'],
  ['paid_partially', 'partially_paid'],
  ['paid', 'paid'],
  ['refunded_partially', 'partially_refunded'],
  ['refunded', 'refunded'],
  ['chargeback', 'refunded'],
  ['failed', 'failed'],
  ['cancelled', 'failed'],
]);

export const translated = (from: Fields, key: string): string | null =>
  from.at('translated').text(key) ?? from.text(key);

const stateOf = (from: Fields | undefined) => from?.at('stateMachineState').word('technicalName') ?? null;

const methodOf = (from: Fields | undefined) =>
  from ? method(from.text('technicalName') ?? from.text('shortName'), translated(from, 'name')) : null;

export function address(from: Fields): AddressDto | null {
  const state = from.at('countryState');
  return unlessBlank({
    first_name: from.text('firstName'),
    last_name: from.text('lastName'),
    company: from.text('company'),
    line1: from.text('street'),
    line2: joinLines([from.text('additionalAddressLine1'), from.text('additionalAddressLine2')]),
    postal_code: from.text('zipcode'),
    city: from.text('city'),
    region: state.text('shortCode')?.replace(/^[A-Z]{2}-/, '') ?? translated(state, 'name'),
    country: from.at('country').text('iso')?.toUpperCase() ?? null,
    phone: from.text('phoneNumber'),
    vat_id: from.text('vatId'),
  });
}

/** An address that is either loaded under `key`, or among the owner's `addresses`. */
export function addressAt(owner: Fields, key: string): AddressDto | null {
  const listed = () => owner.list('addresses').find((one) => one.text('id') === owner.text(`${key}Id`));
  const found = owner.has(key) ? owner.at(key) : listed();
  return found ? address(found) : null;
}

function line(item: Fields): OrderLineDto {
  const taxes = item.at('price').list('calculatedTaxes');
  const id = item.optionalId('productId');
  const parent = item.at('payload').optionalId('parentId');
  return {
    id: item.id(),
    product_id: parent ?? id,
    variant_id: parent && id,
    sku: item.at('payload').text('productNumber'),
    name: item.text('label'),
    quantity: item.number('quantity') ?? item.missing('quantity'),
    unit_price: item.money('unitPrice'),
    discount_total: ZERO,
    tax_total: sum(taxes.map((tax) => tax.money('tax'))),
    tax_rate: taxes.length === 1 ? percent(taxes[0]!.optionalMoney('taxRate')) : null,
    total: item.money('totalPrice'),
  };
}

function fulfillmentStatus(deliveries: Fields[]): OrderDto['fulfillment_status'] {
  // A shipping discount is a delivery of its own, which nobody ships.
  const parcels = deliveries.filter((one) => !one.at('shippingCosts').money('totalPrice').startsWith('-'));
  const states = parcels.map(stateOf);
  const isGone = (state: string | null) => state === 'shipped' || state?.startsWith('returned');
  if (states.length > 0 && states.every(isGone)) return 'fulfilled';
  return states.some((state) => isGone(state) || state === 'shipped_partially') ? 'partial' : 'unfulfilled';
}

export function order({ fields: from }: Entity): OrderDto {
  const id = from.id();
  const total = from.optionalMoney('amountTotal') ?? from.at('price').requiredMoney('totalPrice');
  const net = from.optionalMoney('amountNet') ?? from.at('price').requiredMoney('netPrice');
  // Promotions and credits are line items with a negative price, and a container's price includes its children.
  const items = from
    .list('lineItems')
    .filter((item) => !item.optionalId('parentId'))
    .sort((a, b) => (a.number('position') ?? 0) - (b.number('position') ?? 0));
  const isDiscount = (item: Fields) => item.word('type') === 'promotion' || item.money('totalPrice').startsWith('-');
  const lines = items.filter((item) => !isDiscount(item)).map(line);
  // A failed payment stays in the list; the newest is the one that counts.
  const transaction = from
    .list('transactions')
    .sort((a, b) => (a.time('createdAt') ?? '').localeCompare(b.time('createdAt') ?? ''))
    .at(-1);
  const payment = PAYMENT_STATUSES.get(stateOf(transaction)) ?? 'pending';
  const deliveries = from.list('deliveries');
  const buyer = from.at('orderCustomer');
  const createdAt = from.time('orderDateTime') ?? from.time('createdAt');
  return {
    id,
    number: from.text('orderNumber') ?? id,
    status: STATUSES.get(stateOf(from)) ?? 'other',
    platform_status: stateOf(from),
    payment_status: payment,
    fulfillment_status: fulfillmentStatus(deliveries),
    test: false,
    currency: from.at('currency').currency('isoCode'),
    prices_include_tax: (from.word('taxStatus') ?? from.at('price').word('taxStatus')) === 'gross',
    subtotal: from.has('lineItems') ? sum(lines.map((item) => item.total)) : from.money('positionPrice'),
    discount_total: absolute(sum(items.filter(isDiscount).map((item) => item.money('totalPrice')))),
    shipping_total: from.money('shippingTotal'),
    fee_total: ZERO,
    tax_total: minus(total, net),
    total,
    refunded_total: payment === 'partially_refunded' ? null : payment === 'refunded' ? total : ZERO,
    customer: {
      id: buyer.optionalId('customerId'),
      email: buyer.text('email'),
      first_name: buyer.text('firstName'),
      last_name: buyer.text('lastName'),
    },
    billing_address: addressAt(from, 'billingAddress'),
    shipping_address: deliveries[0] ? address(deliveries[0].at('shippingOrderAddress')) : null,
    lines,
    payment_method: methodOf(transaction?.at('paymentMethod')),
    shipping_method: methodOf(deliveries[0]?.at('shippingMethod')),
    tracking: deliveries.flatMap((delivery) => {
      const carrier = delivery.at('shippingMethod');
      const codes = delivery.at('trackingCodes');
      return Object.keys(codes.value ?? []).flatMap((place) => {
        const number = codes.text(place);
        if (!number) return [];
        const url = translated(carrier, 'trackingUrl')?.replace('%s', encodeURIComponent(number)) ?? null;
        return { number, carrier: translated(carrier, 'name'), url };
      });
    }),
    note: from.text('customerComment'),
    created_at: createdAt,
    updated_at: from.time('updatedAt') ?? from.time('createdAt'),
  };
}
