import type { AddressDto } from '#contracts';

/** Shops send an address of empty strings where there is none. */
export const unlessBlank = (address: AddressDto): AddressDto | null =>
  Object.values(address).some((part) => part !== null) ? address : null;

export const joinLines = (lines: readonly (string | null)[]): string | null => lines.filter(Boolean).join(', ') || null;

export const method = (code: string | null, name: string | null) => (code || name ? { code, name } : null);
