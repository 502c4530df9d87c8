import { chosen, figure, report } from '../report.js';
import type { Checks } from './checks.js';
import { SEED } from './seeded.js';
import { crashes } from './trials/crashes.js';
import { destinations } from './trials/destinations.js';
import { jitter } from './trials/jitter.js';
import { HARMS, neighbours } from './trials/neighbours.js';
import { ordered } from './trials/ordered.js';
import { outage } from './trials/outage.js';
import { restored } from './trials/restored.js';
import { rolling } from './trials/rolling.js';
import { sabotage } from './trials/sabotage.js';
import { shortened } from './trials/shortened.js';
import { together } from './trials/together.js';
import { wiped } from './trials/wiped.js';

const TRIAL_MS = 15 * 60_000;

/** A trial of several parts reports each part as it ends. */
type Trial = (show: typeof showChecks) => Promise<Checks | void>;

function showChecks(checks: Checks): void {
  for (const [what, value, holds] of checks) {
    report(what, figure(value), holds ? 'ok' : 'FAILED');
    if (!holds) process.exitCode = 1;
  }
}

const singleHarms = Object.fromEntries(
  Object.entries(HARMS).map(([name, harm]): [string, Trial] => [
    `neighbours:${name}`,
    (show) => neighbours(show, { [name]: harm }),
  ]),
);
const trials: Record<string, Trial> = {
  crashes,
  rolling,
  together,
  outage,
  ordered,
  jitter,
  sabotage,
  shortened,
  wiped,
  restored,
  destinations,
  neighbours,
};

for (const [name, trial] of chosen({ ...trials, ...singleHarms }, Object.keys(singleHarms))) {
  console.log(`\n${name} (seed ${SEED})`);
  const startedAt = Date.now();
  // The servers and services end with this process.
  const bound = setTimeout(() => {
    console.error(`${name} did not end in time`);
    process.exit(1);
  }, TRIAL_MS);
  showChecks((await trial(showChecks)) ?? []);
  clearTimeout(bound);
  report('took', figure((Date.now() - startedAt) / 1000, ' s'));
}
