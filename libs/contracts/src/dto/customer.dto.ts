import { z } from 'zod';
import { addressDto, idDto, textDto, timeDto } from './values.dto.js';

export const customerDto = z.strictObject({
  id: idDto,
  number: textDto.describe('The customer number, where the shop has one'),
  email: textDto,
  first_name: textDto,
  last_name: textDto,
  company: textDto,
  phone: textDto,
  vat_id: textDto,
  billing_address: addressDto.nullable(),
  shipping_address: addressDto.nullable(),
  created_at: timeDto.nullable(),
  updated_at: timeDto.nullable(),
});
export type CustomerDto = z.infer<typeof customerDto>;
