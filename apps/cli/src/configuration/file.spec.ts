import fc from 'fast-check';
import { parse } from 'lossless-json';
import { stringifyJson } from '#client';
import { ConfigurationFile } from './configuration-file.js';
import { withReferences, writeYaml } from './file-writer.js';

const read = (text: string, env = {}) => stringifyJson(new ConfigurationFile('f.yaml', text, env).configuration);

test('any text comes back from a file as it went in, also with CRLF', () => {
  const pieces = [
    ...'${}{%}$ \t\n\n\r"\'#:-*&|>\\aA1é\u0085\u2028\ufeff',
    '${A}',
    '{{ a }}',
    '<<',
    '---',
    'null',
    '007',
    '1e3',
  ];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((parts) => parts.join(''));
  fc.assert(
    fc.property(text, text, (name, value) => {
      const configuration = { endpoints: [{ body: value, list: [value], headers: { [name]: value } }] };
      const written = writeYaml(withReferences(configuration, []));
      expect(JSON.parse(read(written.replaceAll('\n', '\r\n')))).toEqual(configuration);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('numbers keep their digits', () => {
  const json =
    '{"types":[{"example":{"id":820982911946154508,"total":19.90,"all":[1.0,-0,1e3,1E+400],"text":"19.90"}}]}';
  expect(read(writeYaml(withReferences(parse(json), [])))).toBe(json);
  expect(read('a: [007, .5, +4930123, 0x1F]\n1.10: 1')).toBe('{"a":["007",0.5,"+4930123","0x1F"],"1.10":1}');
});

test('a reference is filled in once, and a price in Liquid is none', () => {
  const text = 'a: ${A}/$${A}/$$${A}\nb: "${{ total }} ${% if a %} ${"';
  expect(JSON.parse(read(text, { A: '${B}: "#$&' }))).toEqual({
    a: '${B}: "#$&/${A}/$${B}: "#$&',
    b: '${{ total }} ${% if a %} ${',
  });
});

test('secrets whose places read alike get variables of their own', () => {
  const endpoints = ['a-b', 'a_b'].map((uid) => ({ uid, url: 'https://h/?v=***&v=***&***', description: '***' }));
  expect(
    withReferences({ endpoints }, [
      ['endpoints', 0, 'url'],
      ['endpoints', 1, 'url'],
    ]),
  ).toMatchObject({
    endpoints: [
      { url: 'https://h/?v=${ENDPOINT_A_B_URL_V}&v=${ENDPOINT_A_B_URL_V_2}&${ENDPOINT_A_B_URL}', description: '***' },
      { url: 'https://h/?v=${ENDPOINT_A_B_URL_V_3}&v=${ENDPOINT_A_B_URL_V_4}&${ENDPOINT_A_B_URL_2}' },
    ],
  });
});

test('a thousand entries can merge one anchor', () => {
  const text = `x-all: &all { timeout_ms: 500 }\nendpoints:\n${'  - <<: *all\n'.repeat(1000)}`;
  expect(JSON.parse(read(text))).toEqual({ endpoints: Array(1000).fill({ timeout_ms: 500 }) });
});

test.each([
  ['', /^f.yaml:1:1: must have lists/],
  ['a: 1\na: 2', /^f.yaml:2:1: Map keys must be unique/],
  ['a: 1\n---\nb: 2', /^f.yaml:2:1: a file holds only one/],
  ['a:\n  - secret: "MARK', /^f.yaml:2:\d+: Missing closing/],
  ['a:\n  - secret: !MARK', /^f.yaml:2:13: Unresolved tag/],
  ['a:\n  - secret: *MARK', /^f.yaml:2:13: text that begins with "\*"/],
  ['a:\n  - body: {{ data }}', /^f.yaml:2:12: text that begins with "{{"/],
  ['a: &a [*a]', /^f.yaml:1:8: an alias cannot stand inside/],
  ['a:\n  - b: 1\n    secret: ${UNSET}', /^f.yaml:3:5: a\[0\].secret: needs the variable UNSET, which is not set/],
  ['a: ${EMPTY}', /^f.yaml:1:1: a: needs the variable EMPTY, which is empty/],
  ['a: ${MARK:-x}', /^f.yaml:1:1: a: has a .* that names no variable/],
])('%j is refused with its place, and is not quoted', (text, message) => {
  expect(() => read(text, { EMPTY: '' })).toThrow(message);
  expect(() => read(text, { EMPTY: '' })).not.toThrow(/MARK/);
});
