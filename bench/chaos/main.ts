import { chosen, figure, report } from '../report.js';
import { SEED } from './seeded.js';
import { crashes, jitter, ordered, outage, rolling, sabotage } from './trials.js';

const TRIAL_MS = 10 * 60_000;

for (const [name, trial] of chosen({ crashes, rolling, outage, ordered, jitter, sabotage })) {
  console.log(`\n${name} (seed ${SEED})`);
  // The servers and services end with this process.
  const bound = setTimeout(() => (console.error(`${name} did not end in time`), process.exit(1)), TRIAL_MS);
  for (const [what, value, holds] of await trial()) {
    report(what, figure(value), holds ? 'ok' : 'FAILED');
    if (!holds) process.exitCode = 1;
  }
  clearTimeout(bound);
}
