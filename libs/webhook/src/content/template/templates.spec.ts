import { writeEnvelope } from '#contracts';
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
  expect(stepsSpent() - before).toBeLessThan(5 * 10_100);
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
