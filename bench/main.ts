import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { against } from './against.js';
import { chosen } from './report.js';
import { configuration } from './scenarios/configuration.js';
import { destinations } from './scenarios/destinations.js';
import { firstLoad } from './scenarios/first-load.js';
import { indexing, queries } from './scenarios/log-queries.js';
import { features, rateOf, shapes, sizes, ways } from './scenarios/rates.js';
import { sources } from './scenarios/sources.js';
import { tracing } from './scenarios/tracing.js';
import { backlog, idle, latency, million, soak } from './scenarios/waiting.js';
import { up, type Stack } from './stack.js';

const onStack =
  (scenario: (stack: Stack) => Promise<void>, { warm = true } = {}) =>
  async () => {
    const stack = await up();
    try {
      if (warm) await rateOf(stack.cw);
      await scenario(stack);
    } finally {
      await stack.stop();
    }
  };

const SCENARIOS = {
  shapes: onStack(shapes),
  latency: onStack(latency),
  ways: onStack(ways),
  sources: onStack(sources, { warm: false }),
  sizes: onStack(sizes),
  features: onStack(features),
  destinations: onStack(destinations),
  backlog: onStack(backlog),
  tracing,
  indexing,
  configuration,
  idle: onStack(idle, { warm: false }),
  queries,
  'first-load': firstLoad,
  million: onStack(million, { warm: false }),
  soak: onStack(soak),
};

console.log(
  `${cpus().length} cores of ${cpus()[0]?.model}, Node ${process.version}. Rates count deliveries at the receivers, with the log caught up.`,
);
const { values, positionals } = parseArgs({ options: { against: { type: 'string' } }, allowPositionals: true });
if (values.against) await against(values.against, positionals);
else
  for (const [name, run] of chosen(SCENARIOS, ['queries', 'first-load', 'million', 'soak'])) {
    console.log(`\n${name}`);
    await run();
  }
