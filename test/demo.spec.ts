import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { call, CARTWIRE_BIN, cleanEnv, eventually, scratchDir } from './rig/index.js';

test('the demo tells its story on scratch data, stays up, and leaves nothing behind', async () => {
  const scratch = scratchDir();
  const env = {
    ...cleanEnv(),
    TMPDIR: scratch.path,
    CARTWIRE_API_PORT: '0',
    CARTWIRE_INGEST_PORT: '0',
    CARTWIRE_LOCAL_KAFKA_PORT: '0',
    CARTWIRE_DATABASE_URL: 'postgres://127.0.0.1:1/must-not-be-used',
  };
  const demo = spawn(process.execPath, [CARTWIRE_BIN, 'demo'], { env });
  const exit = once(demo, 'exit');
  let output = '';
  for (const stream of [demo.stdout, demo.stderr]) stream.on('data', (text) => (output += text));
  try {
    await eventually(() => expect(output).toContain('Send your own event'), { timeoutMs: 120_000 });
    expect(output.match(/^ +ERP .*booked$/gm)).toHaveLength(2);
    expect(output.match(/\w+; its attempts got .*/g)).toEqual([
      'delivered; its attempts got 503, 200',
      'failed; its attempts got 500, 500, 500',
      'delivered; its attempts got 500, 500, 500, 200',
    ]);

    const [, url, token, event] = /curl (\S+).*Bearer (\w+).*-d '(.*)'/s.exec(output)!;
    const { body } = await call('POST', url!, event, token!);
    await eventually(() => expect(output).toContain(`${body.id}: signature verified, stored, booked`));
  } finally {
    demo.kill('SIGINT');
  }
  expect(await exit).toEqual([0, null]);
  expect(readdirSync(scratch.path)).toEqual([]);
  scratch.remove();
}, 180_000);
