import { decodeHTMLStrict } from 'entities/decode';
import type { AddressDto } from '#contracts';
import { unlessBlank } from '../reading/address.js';
import type { Fields } from '../reading/fields.js';

/**
 * WordPress stores some text with HTML entities and some without, by the way that it came in.
 * Only an entity with its semicolon is one, so `R&D&copy` stays as it was typed.
 */
export function plain(from: Fields, key: string): string | null {
  const text = from.text(key);
  return text?.includes('&') ? decodeHTMLStrict(text) : text;
}

/** An entry of `meta_data`, which has a `key` and a `value`. */
export const meta = (from: Fields, key: string): Fields | undefined =>
  from.list('meta_data').find((entry) => entry.at('key').value === key);

export const address = (from: Fields): AddressDto | null =>
  unlessBlank({
    first_name: plain(from, 'first_name'),
    last_name: plain(from, 'last_name'),
    company: plain(from, 'company'),
    line1: plain(from, 'address_1'),
    line2: plain(from, 'address_2'),
    postal_code: plain(from, 'postcode'),
    city: plain(from, 'city'),
    region: plain(from, 'state'),
    country: from.text('country')?.toUpperCase() ?? null,
    phone: plain(from, 'phone'),
    vat_id: null,
  });
