// Times `cartwire apply` and `cartwire export`, each from the start of its process to its end.
import { figure, report } from '../report.js';
import { up } from '../stack.js';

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

async function timeAt(size: number): Promise<void> {
  const stack = await up();
  const time = async (what: string, args: string[], input?: string) => {
    const startedAt = performance.now();
    const env = { SECRET: 'a secret of the benchmark, and no other' };
    const { code, stderr } = await stack.cw.cli(args, { input, env });
    if (code !== 0) throw new Error(stderr);
    report(`${figure(size)} endpoints: ${what}`, figure((performance.now() - startedAt) / 1000, ' s'));
  };
  try {
    await time('create all', ['apply', '-'], fileOf(size, 0));
    await time('change nothing', ['apply', '-'], fileOf(size, 0));
    await time('change one', ['apply', '-'], fileOf(size, 1));
    await time('change all', ['apply', '-'], fileOf(size, size));
    await time('export', ['export']);
  } finally {
    await stack.stop();
  }
}

export async function configuration(): Promise<void> {
  for (const size of SIZES) await timeAt(size);
}
