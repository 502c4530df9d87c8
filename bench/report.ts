const number = new Intl.NumberFormat('en', { maximumFractionDigits: 1 });

export const figure = (value: number, unit = ''): string => number.format(value) + unit;

export const share = (value: number, of: number): string => `${Math.round((100 * value) / of)}%`;

export function report(what: string, ...figures: string[]): void {
  console.log(
    `${what.padEnd(56)} ${figures
      .map((text) => text.padEnd(18))
      .join(' ')
      .trimEnd()}`,
  );
}

/** The named ones of `all`, or without names those not marked as `long`. */
export function chosen<Item>(
  all: Record<string, Item>,
  long: readonly string[] = [],
  names = process.argv.slice(2),
): [string, Item][] {
  const unknown = names.find((name) => !(name in all));
  if (unknown) throw new Error(`There is no "${unknown}". Choose from: ${Object.keys(all).join(', ')}`);
  return Object.entries(all).filter(([name]) => (names.length > 0 ? names.includes(name) : !long.includes(name)));
}
