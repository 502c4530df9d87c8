import { z } from 'zod';
import { orderDtoV1, orderLineDtoV1, trackingDto } from './order-v1.dto.js';
import { idDto, moneyDto, textDto, timeDto } from './values.dto.js';

/** Null where the shop's message, or the source's permissions, do not carry the list. */
const listOf = <Item extends z.ZodType>(item: Item) => z.array(item).nullable();

const paymentDto = z.strictObject({
  transaction_id: textDto.describe("The payment provider's own id"),
  method: textDto.describe("The payment method's code"),
  amount: moneyDto,
  created_at: timeDto.nullable(),
});
export type PaymentDto = z.infer<typeof paymentDto>;

const lineReference = { line_id: idDto.nullable(), sku: textDto, quantity: z.number().nullable() };

export const refundDto = z.strictObject({
  id: idDto,
  amount: moneyDto.nullable().describe('Positive, tax included. Null only where the shop does not say'),
  tax_total: moneyDto.nullable(),
  reason: textDto,
  created_at: timeDto.nullable(),
  lines: listOf(z.strictObject({ ...lineReference, total: moneyDto.nullable(), tax_total: moneyDto.nullable() })),
});
export type RefundDto = z.infer<typeof refundDto>;

export const shipmentDto = z.strictObject({
  id: idDto,
  created_at: timeDto.nullable(),
  tracking: z.array(trackingDto),
  lines: listOf(z.strictObject(lineReference)),
});
export type ShipmentDto = z.infer<typeof shipmentDto>;

export const LINE_ADDITIONS = {
  options: listOf(z.strictObject({ name: z.string(), value: textDto })).describe('Such as a size, or an engraving'),
  parts: listOf(
    z.strictObject({ product_id: idDto.nullable(), sku: textDto, name: textDto, quantity: z.number() }),
  ).describe("A bundle's products, counted for the whole line"),
};

export const ORDER_ADDITIONS = {
  coupons: listOf(z.string()).describe('The codes'),
  payments: listOf(paymentDto).describe('The money that was received'),
  refunds: listOf(refundDto),
  shipments: listOf(shipmentDto),
  rounding_total: moneyDto.nullable().describe('What cash rounding adds to the total, or takes from it'),
  metadata: z.record(z.string(), z.unknown()).describe("Those of the source's `metadata_keys` that the order has"),
};

const orderLineDtoV2 = orderLineDtoV1.extend(LINE_ADDITIONS);
export type OrderLineDtoV2 = z.infer<typeof orderLineDtoV2>;

/** Version 2 only adds to version 1. */
export const orderDtoV2 = orderDtoV1.extend({ lines: z.array(orderLineDtoV2), ...ORDER_ADDITIONS });
export type OrderDtoV2 = z.infer<typeof orderDtoV2>;

const orderLineDto = orderLineDtoV1.extend(z.object(LINE_ADDITIONS).partial().shape);
export type OrderLineDto = z.infer<typeof orderLineDto>;

/** An order of either version. */
export const orderDto = orderDtoV1.extend({
  lines: z.array(orderLineDto),
  ...z.object(ORDER_ADDITIONS).partial().shape,
});
export type OrderDto = z.infer<typeof orderDto>;

const without = <Value extends object>(value: Value, additions: object) =>
  Object.fromEntries(Object.entries(value).filter(([name]) => !Object.hasOwn(additions, name))) as Value;

export const orderInVersion1 = (order: OrderDto): OrderDto => ({
  ...without(order, ORDER_ADDITIONS),
  lines: order.lines.map((line) => without(line, LINE_ADDITIONS)),
});
