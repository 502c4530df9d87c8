// Times `cartwire apply` and `cartwire export`, each from the start of its process to its end.
// Run it with `npm run build && node dist/bench/configuration.js`.
import { install, startSharedServers } from '../test/rig/index.js';

const SIZES = [10, 1000];

function fileOf(endpoints: number, changed: number): string {
  const entries = Array.from(
    { length: endpoints },
    (_, index) => `
  - uid: erp-${index}
    url: http://127.0.0.1:9/${index}
    description: ${index < changed ? 'After' : 'Before'}
    event_types: [order.*]
    store_ids: [default]
    secret: \${SECRET}
    auth:
      type: bearer
      token: \${SECRET}`,
  );
  return `endpoints:${entries.join('')}`;
}

async function secondsAt(size: number): Promise<Record<string, string>> {
  const cw = await install();
  try {
    await cw.serve();
    const timed = async (args: string[], input?: string) => {
      const startedAt = performance.now();
      const { code, stderr } = await cw.cli(args, {
        input,
        env: { SECRET: 'a secret of the benchmark, and no other' },
      });
      if (code !== 0) throw new Error(stderr);
      return ((performance.now() - startedAt) / 1000).toFixed(1);
    };
    return {
      'create all': await timed(['apply', '-'], fileOf(size, 0)),
      'change nothing': await timed(['apply', '-'], fileOf(size, 0)),
      'change one': await timed(['apply', '-'], fileOf(size, 1)),
      'change all': await timed(['apply', '-'], fileOf(size, size)),
      export: await timed(['export']),
    };
  } finally {
    await cw.stop();
  }
}

const stopServers = await startSharedServers();
try {
  const seconds: Record<string, object> = {};
  for (const size of SIZES) seconds[`${size} endpoints`] = await secondsAt(size);
  console.table(seconds);
} finally {
  await stopServers();
}
