import { z } from 'zod';

export const idDto = z.string().min(1).describe("The shop's own id, as text");

export const moneyDto = z
  .string()
  .regex(/^-?\d+\.\d{2,6}$/)
  .describe('A decimal amount with two to six places');

export const timeDto = z.iso.datetime().describe('A time in UTC');

/** A field that the shop left empty, or does not have, is null: it is never left out. */
export const textDto = z.string().nullable();

export const addressDto = z.strictObject({
  first_name: textDto,
  last_name: textDto,
  company: textDto,
  line1: textDto,
  line2: textDto,
  postal_code: textDto,
  city: textDto,
  region: textDto.describe("The state's or province's code, else its name"),
  country: textDto.describe('ISO 3166-1 alpha-2'),
  phone: textDto,
  vat_id: textDto,
});
export type AddressDto = z.infer<typeof addressDto>;

/** All that is known of a deleted entity, or of one that its source has no way to load. */
export const referenceDto = z.strictObject({ id: idDto });
