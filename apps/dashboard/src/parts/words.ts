export const digits = (count: number): string => count.toLocaleString('en');

export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${digits(count)} ${count === 1 ? one : many}`;

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1).replaceAll('_', ' ');

export const milliseconds = (ms: number): string =>
  ms < 1000 ? `${Math.round(ms)} ms` : `${Number((ms / 1000).toFixed(1))} s`;

export const UNIT_SECONDS = { d: 86_400, h: 3600, m: 60, s: 1 };

/** Seconds in the largest unit that holds them exactly, such as `30m`. */
export function span(seconds: number): string {
  const [unit, size] = Object.entries(UNIT_SECONDS).find(([, size]) => seconds >= size && seconds % size === 0) ?? [
    's',
    1,
  ];
  return `${seconds / size}${unit}`;
}

/** The reverse of {@link span}. NaN for anything else. */
export function secondsIn(text: string): number {
  const [, count, unit] = /^(\d+(?:\.\d+)?) ?([dhms]?)$/.exec(text.trim().toLowerCase()) ?? [];
  return Number(count) * UNIT_SECONDS[(unit || 's') as keyof typeof UNIT_SECONDS];
}

/** The entries of a picker, from each value's label. */
export const choices = <Value extends string>(labels: Record<Value, string>) =>
  Object.entries<string>(labels).map(([value, label]) => ({ value, label }));
