import { jest } from '@jest/globals';
import { writeEnvelope } from '#contracts';
import { execute } from '../../../../../test/rig/execute.js';
import { stepsSpent } from '../budget.js';
import { TemplateError } from './errors.js';
import { renderTemplate } from './templates.js';

const envelope = (n: number) =>
  writeEnvelope({ id: 'evt_1', type: 'a.b', schema_version: 1, store_id: 'de', created_at: '' }, `{"n":${n}}`);
const looping = () => ({ content_type: 'text/plain', body: '{% for i in (1..data.n) %}{% endfor %}done' });

beforeAll(() => renderTemplate(looping(), envelope(1), 'any'));

test("a store's costly templates take turns with another store's, and a quick one waits for none", async () => {
  const finished: string[] = [];
  const start = async (store: string) => {
    expect(String(await renderTemplate(looping(), envelope(20_000), store))).toBe('done');
    finished.push(store);
  };
  const before = stepsSpent();
  const all = ['greedy', 'greedy', 'greedy', 'greedy', 'modest'].map(start);
  expect(stepsSpent() - before).toBeLessThan(5 * 12_000);
  expect(renderTemplate(looping(), envelope(10), 'other')).toEqual(Buffer.from('done'));
  await Promise.all(all);
  expect(finished).toEqual(['greedy', 'modest', 'greedy', 'greedy', 'greedy']);
});

test('a template that was costly is not tried at once again, until it has been quick', async () => {
  const template = looping();
  await expect(renderTemplate(template, envelope(400_000), 'de')).rejects.toThrow(TemplateError);
  const waiting = renderTemplate(template, envelope(1), 'de');
  expect(Buffer.isBuffer(waiting)).toBe(false);
  await waiting;
  expect(renderTemplate(template, envelope(1), 'de')).toEqual(Buffer.from('done'));
});

test('many endpoints of one store get no more of the thread than a few', async () => {
  const clock = jest.spyOn(performance, 'now').mockReturnValue(performance.now());
  const bodies = Array.from({ length: 50 }, () => renderTemplate(looping(), envelope(5000), 'wide'));
  const others = renderTemplate(looping(), envelope(5000), 'narrow');
  clock.mockRestore();
  expect([bodies.filter(Buffer.isBuffer).length, Buffer.isBuffer(others)]).toEqual([6, true]);
  expect((await Promise.all(bodies)).map(String)).toEqual(Array(50).fill('done'));
});

test('liquidjs is loaded with the first template', async () => {
  const script = `const isLoaded = () => Object.keys(require.cache).some((path) => path.includes('liquidjs'));
    import('#webhook').then(async ({ checkContent }) => {
      for (const template of [null, { content_type: 'text/plain', body: 'a' }]) {
        await checkContent({ withheld_fields: [], template });
        console.log(isLoaded());
      }
    });`;
  const { stdout } = await execute(process.execPath, ['--input-type=commonjs', '-e', script]);
  expect(stdout).toBe('false\ntrue\n');
});
