import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { parseJson, stringifyJson } from './json.js';

test("the client's types are those of docs/openapi.json; `npm run docs:openapi` writes them anew", () => {
  const generated = execFileSync(process.execPath, ['scripts/client-types.js'], { encoding: 'utf8', maxBuffer: 1e8 });
  expect(readFileSync(new URL('openapi.generated.ts', import.meta.url), 'utf8') === generated).toBe(true);
});

test('only an integer that a number would round becomes a bigint', () => {
  const text = '{"ids":[9007199254740991,9007199254740993,-9007199254740993],"share":0.1234567890123456,"a":1}';
  const value = parseJson(text);
  expect(value).toEqual({ ids: [2 ** 53 - 1, 9007199254740993n, -9007199254740993n], share: 0.1234567890123456, a: 1 });
  expect(stringifyJson(value)).toBe(text);
});
