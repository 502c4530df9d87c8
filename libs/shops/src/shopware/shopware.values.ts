import type { AddressDto } from '#contracts';
import { joinLines, unlessBlank } from '../reading/address.js';
import type { Fields } from '../reading/fields.js';
import { sum } from '../reading/money.js';

/** An order being edited is written under another version, and is nobody's business until it is saved. */
export const LIVE_VERSION = '0fa91ce3e96a4bc2be4bd9ce752c3425';

export const translated = (from: Fields, key: string): string | null =>
  from.at('translated').text(key) ?? from.text(key);

export const stateOf = (from: Fields): string | null => from.at('stateMachineState').word('technicalName');

/** Shopware writes null for an association that was not loaded, and `[]` for one that is empty. */
export const isLoaded = (from: Fields, key: string): boolean => (from.at(key).value ?? null) !== null;

export const methodCodeOf = (method: Fields): string | null => method.text('technicalName') ?? method.text('shortName');

/** The tax in one of Shopware's prices. */
export const taxIn = (price: Fields): string | null =>
  isLoaded(price, 'calculatedTaxes') ? sum(price.list('calculatedTaxes').map((tax) => tax.money('tax'))) : null;

export const changedAt = (from: Fields): string | null => from.time('updatedAt') ?? from.time('createdAt');

/** A part changes without its owner's time, so the owner's last change is the latest of them all. */
export const lastChangeOf = (parts: Fields[]): string | null =>
  parts
    .flatMap((part) => changedAt(part) ?? [])
    .sort()
    .at(-1) ?? null;

/** Shopware promises no order for an association's rows. */
export function oldestFirst(rows: Fields[]): Fields[] {
  const keyOf = (row: Fields) => `${row.time('createdAt') ?? ''}/${row.text('id') ?? ''}`;
  return rows.toSorted((one, other) => Number(keyOf(one) > keyOf(other)) - Number(keyOf(one) < keyOf(other)));
}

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
export function addressAt(owner: Fields, key: string): Fields {
  if (owner.has(key)) return owner.at(key);
  return owner.list('addresses').find((one) => one.text('id') === owner.text(`${key}Id`)) ?? owner.at(key);
}
