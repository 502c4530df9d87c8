import { InvalidArgumentError, type Command } from 'commander';

export interface ClientOptions {
  url?: string;
  token?: string;
  json?: boolean;
}

/** Adds the options of every command that talks to the API. */
export const withConnection = (command: Command): Command =>
  command
    .optionsGroup('Connection and output:')
    .option('--url <url>', 'the address of the API (default: $CARTWIRE_PUBLIC_URL, else the local one)')
    .option('--token <token>', 'a key (default: $CARTWIRE_TOKEN, $CARTWIRE_ADMIN_TOKEN, else that of `cartwire up`)')
    .option('--json', 'print JSON')
    .optionsGroup('Options:');

export function number(text: string): number {
  if (!/^\d+(\.\d+)?$/.test(text.trim())) throw new InvalidArgumentError('It must be a number.');
  return Number(text);
}

export const integer = (min: number, max: number) => (text: string) => {
  const value = number(text);
  if (!Number.isInteger(value) || value < min || value > max)
    throw new InvalidArgumentError(`It must be a whole number from ${min} to ${max}.`);
  return value;
};

/** For an option that may be repeated, or hold several values with commas. */
export const list = (text: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...text.split(',').flatMap((part) => part.trim() || []),
];

const UNIT_SECONDS = { s: 1, m: 60, h: 3600, d: 86_400 };

function secondsIn(text: string): number | undefined {
  const [, count, unit] = /^(\d+(?:\.\d+)?) ?([smhd])$/.exec(text.trim().toLowerCase()) ?? [];
  return unit ? Number(count) * UNIT_SECONDS[unit as keyof typeof UNIT_SECONDS] : undefined;
}

export function seconds(text: string): number {
  if (/^\d+$/.test(text.trim())) return Number(text);
  const value = secondsIn(text);
  if (value === undefined) throw new InvalidArgumentError('It must be seconds, or a span such as 30m, 12h or 7d.');
  return value;
}

/** A span such as `2h` counts back from now. Anything else is the API's to read. */
export function time(text: string): string {
  const ago = secondsIn(text);
  return ago === undefined ? text : new Date(Date.now() - ago * 1000).toISOString();
}
