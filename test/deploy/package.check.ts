import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { eventually, PACKAGE_DIR, scratchDir } from '../rig/index.js';
import { copyCheckout, shellEnv } from './rig/checkout.js';
import { daemon, endDaemons } from './rig/daemon.js';
import { succeed, tool } from './rig/tools.js';

const USER_CODE = `
import { Client } from 'cartwire/client';
import type { Envelope } from 'cartwire/contracts';
import { verify, VerificationError } from 'cartwire/receiver';

export const storeOf = (event: Envelope): string => event.store_id;
// @ts-expect-error The declarations are real ones, not \`any\`.
export const wrong = (event: Envelope): number => event.store_id;
const api = new Client({ url: 'http://127.0.0.1:9' });
export const urlOf = async (id: string): Promise<string> => (await api.get('/v1/endpoints/{id}', { id })).url;
// @ts-expect-error The client knows each route's fields.
export const mistyped = () => api.post('/v1/endpoints', { body: { address: '' } });
try {
  verify('{}', {}, { secret: 'whsec_c2VjcmV0' });
} catch (error) {
  console.log(error instanceof VerificationError ? 'refused' : error);
}
`;

const scratch = scratchDir();
const source = join(scratch.path, 'source');
/** A user's project, which depends on the package. */
const cwd = join(scratch.path, 'project');
const env = { ...shellEnv(), CARTWIRE_API_PORT: '0', CARTWIRE_INGEST_PORT: '0', CARTWIRE_LOCAL_KAFKA_PORT: '0' };

beforeAll(async () => {
  const git = await tool('git');
  const inSource = (...args: string[]) => succeed(git, args, { cwd: source });
  await copyCheckout(source);
  await inSource('init');
  await inSource('add', '.');
  await inSource('-c', 'user.name=Check', '-c', 'user.email=check@example.com', 'commit', '-m', 'All');
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'package.json'), '{"type":"module"}');
  await succeed('npm', ['install', `git+file://${source}`, '@types/node@20', '@types/pg'], { cwd, env });
});

afterAll(async () => {
  await endDaemons();
  scratch.remove();
});

test('installed from git, the demo runs with its dashboard', async () => {
  const demo = daemon(join(cwd, 'node_modules/.bin/cartwire'), ['demo'], { cwd, env });
  await eventually(() => expect(demo.output()).toContain('Send your own event'), { timeoutMs: 120_000 });
  expect(demo.output()).toContain('is delivered; its attempts got 500, 500, 500, 200');
  const apiUrl = /Dashboard and API +(\S+)/.exec(demo.output())![1]!;
  const script = /<script[^>]+src="(.+?)"/.exec(await (await fetch(apiUrl)).text())![1]!;
  expect((await fetch(new URL(script, apiUrl))).headers.get('content-type')).toContain('javascript');
  expect(await demo.end('SIGINT')).toBe(0);
});

test('the libraries load, and have types', async () => {
  writeFileSync(join(cwd, 'user.ts'), USER_CODE);
  const tsc = join(PACKAGE_DIR, 'node_modules/typescript/bin/tsc');
  await succeed(process.execPath, [tsc, '--strict', '--module', 'nodenext', '--types', 'node', 'user.ts'], { cwd });
  expect(await succeed(process.execPath, ['user.js'], { cwd })).toBe('refused\n');
});

test('`npm pack` in a checkout gives the files that an install from git has', async () => {
  await succeed('npm', ['pack'], { cwd: source, env });
  const tarball = readdirSync(source).find((name) => name.endsWith('.tgz'))!;
  const packed = (await succeed('tar', ['-tzf', tarball], { cwd: source })).trim().split('\n');
  const root = join(cwd, 'node_modules/cartwire');
  const installed = readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => relative(root, join(parentPath, name)))
    .filter((path) => !path.startsWith('node_modules/'));
  // A bundle's name ends in a hash, which need not be the same in two builds.
  const comparable = (paths: string[]) =>
    paths.map((path) => path.replace(/^package\/|(?<=\/assets\/[^/]+)-[\w-]{8}(?=\.\w+$)/g, '')).sort();
  expect(comparable(packed)).toEqual(comparable(installed));
});
