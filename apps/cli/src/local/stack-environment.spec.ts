import { tmpdir } from 'node:os';
import { completeEnvironment } from './stack-environment.js';

const BASE = {
  CARTWIRE_API_PORT: '0',
  CARTWIRE_INGEST_PORT: '0',
  CARTWIRE_ADMIN_TOKEN: 'a token of 16 or more characters',
  CARTWIRE_ENCRYPTION_KEY: 'a key of 16 or more characters',
};

test.each([
  [{}, expect.stringMatching(/^http:\/\/127\.0\.0\.1:\d+$/)],
  [{ CARTWIRE_HOST: '0.0.0.0' }, undefined],
  [{ CARTWIRE_HOST: '::', CARTWIRE_PUBLIC_URL: 'https://cartwire.example.com' }, 'https://cartwire.example.com'],
])('`up` takes loopback for the public URL only if it listens there alone: %j', async (given, publicUrl) => {
  const { env } = await completeEnvironment({ ...BASE, ...given }, tmpdir());
  expect(env.CARTWIRE_PUBLIC_URL).toEqual(publicUrl);
});
