import { randomInt } from 'node:crypto';
import { writeFileSync } from 'node:fs';

/** Gives each name a loopback address of its own, as a container would have, and writes them to a hosts file. */
export function assignAddresses(names: string[], hostsFile: string): Record<string, string> {
  const network = `127.${randomInt(1, 255)}.${randomInt(1, 255)}`;
  const addresses = Object.fromEntries(names.map((name, index) => [name, `${network}.${index + 1}`]));
  const lines = Object.entries({ ...addresses, localhost: '127.0.0.1' }).map(([name, ip]) => `${ip} ${name}\n`);
  writeFileSync(hostsFile, lines.join(''));
  return addresses;
}
