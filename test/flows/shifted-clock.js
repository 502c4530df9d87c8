// Loaded before a service, it sets that process's clock off by CLOCK_SHIFT_MS, or stops it at the milliseconds in CLOCK_FILE.
import { readFileSync } from 'node:fs';

const { CLOCK_SHIFT_MS, CLOCK_FILE } = process.env;
const now = Date.now.bind(Date);
Date.now = CLOCK_FILE ? () => Number(readFileSync(CLOCK_FILE, 'utf8')) : () => now() + Number(CLOCK_SHIFT_MS);
globalThis.Date = new Proxy(Date, {
  construct: (target, values, derived) => Reflect.construct(target, values.length > 0 ? values : [Date.now()], derived),
});
