import { readFileSync } from 'node:fs';
import { LIMITS } from './limits.js';

const page = readFileSync(new URL('../../../docs/limits.md', import.meta.url), 'utf8');
const mib = (bytes: number) => `${bytes / 2 ** 20} MiB`;
const count = (number: number) => number.toLocaleString('en-US');

test.each([
  ['An event', [mib(LIMITS.eventBytes), `${LIMITS.nesting} levels`]],
  ['A request', [`${count(LIMITS.eventsPerRequest)} events`, mib(LIMITS.requestBytes)]],
  ['Requests under way', [mib(LIMITS.uploadsBytes)]],
  ['A Kafka record', [mib(LIMITS.recordBytes), count(LIMITS.objects)]],
  ["A producer's batch", [mib(LIMITS.inflatedBytes), count(LIMITS.batchEntries)]],
])('the manual has the limits on input: %s', (what, limits) => {
  const row = page.split('\n').find((line) => line.startsWith(`| ${what}`));
  for (const limit of limits) expect(row).toContain(` ${limit}`);
});
