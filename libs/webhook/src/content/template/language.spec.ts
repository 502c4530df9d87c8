import fc from 'fast-check';
import { Liquid } from 'liquidjs';
import { writeEnvelope } from '#contracts';
import { execute } from '../../../../../test/rig/execute.js';
import { faultOf, render } from './engine.js';
import { readJson } from './read-json.js';
import { Exact, Fields } from './values.js';

const HEAD = {
  id: 'evt_1',
  type: 'order.placed',
  schema_version: 1,
  store_id: 'de',
  created_at: '2027-01-02T23:30:05Z',
};
const DATA = `{ "id": 9007199254740993, "next": 9007199254740992, "price": 19.90, "amount": "19.90", "n": 3, "no": false,
  "name": " Ada <b>Lovelace</b> ", "none": null, "tags": ["b", "a", "C", "a"], "key": "name", "nothing": [], "space": " ",
  "nested": [[1, 2], [3]], "huge": 1e999999999,
  "lines": [{"sku": "A", "count": 2, "total": "100.10", "gift": true}, {"sku": "B", "count": 1, "total": "20.20"}] }`;

const VALUES = ['n', 'no', 'none', 'missing', 'space', 'name', 'tags', 'nothing'];
const FILTERS =
  `size; first; last; reverse | join; sort | join; uniq | join; compact | join; slice: -2, 5; default: "d"; capitalize;
  append: 1; split: "" | size; truncate: 5; truncatewords: 1; replace_last: "a", "A"; strip; escape; url_encode; slugify`.split(
    ';',
  );
const TESTS = ['', '== empty', '== blank', '!= blank', '== nil', '== ""', '== false', 'contains "a"', '> 2'];

const text = (body: string, data = DATA) =>
  render({ content_type: 'text/plain', body }, writeEnvelope(HEAD, data)).toString();

test.each([
  '{{ id }} {{ type }} {{ schema_version }} {{ store_id }} {{ account_id }}|{{ data.missing.deeper }}|{{ data.no }}',
  '{{ data[data.key] }} {{ data["n"] }} {{ data.tags[-1] }} {{ data.tags[1] }} {{ data.tags.first }} {{ data.tags.size }} {{ data.tags }}',
  '{% if data.n > 2 and data.no or data.none %}a{% elsif data.tags contains "a" %}b{% else %}c{% endif %}',
  '{% unless data.n == 3 %}a{% elsif data.name contains "Ada" %}b{% endunless %}{% if not data.no %}c{% endif %}',
  '{% if data.none == blank %}a{% endif %}{% if data.nothing == empty %}b{% endif %}{% if data.x == nil %}c{% endif %}{% if data.name != blank %}d{% endif %}{% if data.none == empty %}e{% endif %}',
  '{% case data.n %}{% when 1, 3 %}a{% when 2 or 3 %}b{% else %}c{% endcase %}{% case type %}{% when "x" %}{% else %}d{% endcase %}',
  '{% for t in data.tags offset: 1 limit: 2 reversed %}{{ forloop.index }}{{ forloop.rindex0 }}{{ t }}{{ forloop.last }}{% endfor %}',
  '{% for i in (1..data.n) %}{% for j in (1..3) %}{% if j == 2 %}{% continue %}{% endif %}{% if i == 2 %}{% break %}{% endif %}{{ forloop.parentloop.index }}{{ j }} {% endfor %}{{ forloop.length }}{% endfor %}',
  '{% for x in data.nothing %}a{% else %}b{% endfor %}{% for pair in data.lines[1] %}{{ pair[0] }}={{ pair[1] }};{% endfor %}',
  '{% capture c %} {{ data.n }}x {% endcapture %}[{{ c }}][{{ c | strip | upcase }}]{{ c.size }}{% assign a = c | append: "!" | prepend: 1 %}{{ a }}',
  '{% for t in data.tags %}{% cycle "x", "y", "z" %}{% increment i %}{% decrement d %}{% endfor %}',
  'a {%- comment %}{{ x }}{% endcomment -%} b {% # note %}{% raw %}{{ x }}{% endraw %}{% liquid\n assign a = 1\n if a\n echo a | plus: 1\n endif\n%}',
  '{{ data.tags | sort | join: "," }} {{ data.tags | sort_natural | uniq | reverse | join }} {{ data.tags | slice: -3, 2 | concat: data.tags | size }}',
  '{{ data.lines | where: "gift" | map: "sku" }} {{ data.lines | reject: "sku", "A" | map: "sku" }} {{ data.lines | sum: "count" }} {{ data.lines | has: "count", 1 }} {{ data.lines | find_index: "sku", "B" }} {{ data.lines | map: "gift" | compact | size }}',
  '{{ data.name | strip_html | strip | truncate: 8 }} {{ data.name | split: " " | last | escape }} {{ data.name | replace: "a", "$&" | remove_first: "A" | slice: 1, 4 }} {{ data.name | url_encode }}',
  '{{ data.none | default: "x" }} {{ data.no | default: "x", allow_false: true }} {{ data.nothing | default: 0 }} {{ id | base64_encode }} {{ id | hmac_sha256: "k" }}',
  '{{ created_at | date: "%a %d.%m.%Y %H:%M" }} {{ created_at | date: "%F %T", "Europe/Berlin" }} {{ 0 | date: "%Y" }} {{ data.none | date: "%Y" }}',
  '{{ 7 | divided_by: 2 }} {{ 7 | divided_by: 2, true }} {{ -7 | modulo: 3 }} {{ -2.5 | round }} {{ 1250 | round: -2 }} {{ 4 | at_least: 5 }} {{ -1.5 | abs | ceil }}',
  '{% for t in data.tags limit: 2 %}{{ t }}{% endfor %}|{% for t in data.tags offset: continue limit: 1 %}{{ t }}{% endfor %}|{% for t in data.tags offset: continue %}{{ t }}{% endfor %}',
  '{% for t in data.tags %}{% cycle t: 1, 2 %}{% cycle "g": "a", "b" %}{% cycle "g": "c", "d" %}{% endfor %}',
  '{% capture i %}1{% endcapture %}{{ data.tags[i] }} {{ data.tags.2 }} {{ data.name | slugify: "latin", false }}',
  '{{ data.nested | join: "," }}',
  ...VALUES.map((value) => FILTERS.map((filter) => `{{ data.${value} | ${filter} }}`).join('|')),
  ...VALUES.map((value) => TESTS.map((test) => `{% if data.${value} ${test} %}y{% else %}n{% endif %}`).join('')),
])('renders as liquidjs does: %s', (body) => {
  const liquid = new Liquid({ timezoneOffset: 0, locale: 'en-US' });
  expect(text(body)).toBe(liquid.parseAndRenderSync(body, { ...HEAD, data: JSON.parse(DATA) }));
});

test.each([
  [
    '{{ data.id }} {{ data.price }} {{ data.price | json }} {{ data.id | append: "" }}',
    '9007199254740993 19.90 19.90 9007199254740993',
  ],
  [
    '{{ data.id | plus: 2 }} {{ data.id | times: 1000 }} {{ data.id | modulo: 10 }}',
    '9007199254740995 9007199254740993000 3',
  ],
  ['{{ 999999999999999 | times: 999999999999999 }}', '999999999999998000000000000001'],
  [
    '{{ data.price | times: 3 }} {{ data.amount | plus: 0.1 }} {{ 0.1 | plus: 0.2 }} {{ data.price | minus: 19.9 }}',
    '59.70 20.00 0.3 0.00',
  ],
  [
    '{{ data.amount | times: 100 | round }} {{ 1990 | divided_by: 100.00 }} {{ 1 | divided_by: 3 }}',
    '1990 19.90 0.3333333333333333',
  ],
  [
    '{{ 1.005 | round: 2 }} {{ data.price | round: 2 }} {{ 5 | plus: 0.00 | round: 2 }} {{ -0.001 | round: 2 }}',
    '1.01 19.90 5.00 0.00',
  ],
  [
    '{{ data.lines | sum: "total" }} {{ data.lines | sort: "total" | map: "sku" }} {{ data.none | plus: 1 }}',
    '120.30 BA 1',
  ],
  ['{{ data.id == data.next }} {{ data.id > data.next }} {{ data.id == 9007199254740993 }}', 'false true true'],
  [
    '{{ data.price == 19.9 }} {{ data.amount == 19.9 }} {{ data.amount < "100.00" }} {{ data.amount == "19.9" }}',
    'true true true false',
  ],
  ['{% case data.id %}{% when 9007199254740992 %}wrong{% when 9007199254740993 %}right{% endcase %}', 'right'],
  ['{{ data.none > -1 }} {{ data.none < 1 }} {{ data.huge > 1 }} {{ data.huge }}', 'false false true 1e999999999'],
  ['{{ data | json }}', DATA],
])('numbers stay exact: %s', (body, expected) => expect(text(body)).toBe(expected));

test('inner lists are added up with the outer one', () => expect(text('{{ data.nested | sum }}')).toBe('6'));

test("a time without a zone is read as UTC, whatever the machine's zone", async () => {
  const script = `import { renderTemplate } from '#webhook';
    const body = '{% for t in data %}{{ t | date: "%d %H" }},{% endfor %}';
    console.log(String(await renderTemplate({ content_type: 'text/plain', body }, Buffer.from(process.argv[1]), '')));`;
  const times = ['2027-01-02 10:00:00', '2027-01-02T10:00', 'March 14, 2027', '2027-01-02T10:00:00.5+02:00', 'soon'];
  const envelope = String(writeEnvelope(HEAD, JSON.stringify(times)));
  const env = { ...process.env, TZ: 'Asia/Tokyo' };
  const { stdout } = await execute(process.execPath, ['--input-type=module', '-e', script, envelope], { env });
  expect(stdout).toBe('02 10,02 10,14 00,02 08,soon,\n');
});

test('data is read as JSON.parse reads it', () => {
  const plain = (value) => {
    if (value instanceof Exact) return Number(value.text);
    if (value instanceof Fields) return Object.fromEntries([...value.members].map(([name, one]) => [name, plain(one)]));
    return Array.isArray(value) ? value.map(plain) : value;
  };
  const property = fc.property(fc.jsonValue(), fc.constantFrom(0, 2), (value, indent) => {
    const json = JSON.stringify(value, null, indent);
    expect(JSON.stringify(plain(readJson(json)))).toBe(JSON.stringify(JSON.parse(json)));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('an integer of any length is written as it was read', () => {
  const edges = [0, 9999, 10_000, 999_999_999_999_999, -1e12];
  const integers = [...edges, ...fc.sample(fc.maxSafeInteger(), { seed: 1, numRuns: 200 })];
  expect(text('{{ data | join: "," }}', JSON.stringify(integers))).toBe(integers.join());
  expect(text('{{ 9007198 | times: 1000000000 | plus: 999999999 }}')).toBe('9007198999999999');
});

test.each([0, 14, 15, 100])('of two members with one name the last counts, among %i others', (count) => {
  const others = Array.from({ length: count }, (_, place) => `"n${place}":"b",`).join('');
  expect(text('{{ data.a }},{{ data.b }},{{ data.size }}', `{"a":1,${others}"\\u0061":2}`)).toBe(`2,,${count + 1}`);
});

test('a template reaches nothing but its event', () => {
  const names = ['constructor', '__proto__', 'toString', 'members', 'json', 'text', 'length'];
  const reads = ['data', 'data.tags', 'data.price', 'id'].flatMap((root) =>
    names.map((name) => `{{ ${root}.${name} }}`),
  );
  expect(text(`${reads.join('')}{{ data.lines | map: "constructor.name" }}`)).toBe('');
  expect(text('{{ data.__proto__.a }}', '{"__proto__":{"a":1}}')).toBe('1');
});

test.each(
  [
    ...['include', 'render', 'layout'].map((tag) => [`{% ${tag} "package.json" %}`, 'a template reads no files']),
    ['{% liquid\n include "package.json" %}', 'a template reads no files'],
    ['{"a":\n{{ data.a }', 'line 2: output'],
    ['{% if data.a %}1', 'not closed'],
    ['\n\n{{ data.total | money }}', 'line 3: the filter "money" is not available'],
    ['{{ id | constructor }}', 'is not available'],
    ['{{ order.name }}', '"order" is unknown. The order, product or customer is data.object'],
    ['{% if data.a == %}1{% endif %}', 'an operator or a value is missing'],
    ['{% for a in data.b limti: 2 %}1{% endfor %}', 'no option "limti"'],
    [`${'{% if id %}'.repeat(60)}1${'{% endif %}'.repeat(60)}`, 'nested deeper than 50'],
    ['{"a": "{{ id }}, "b": {% if id %}1{% else %}2{% endif %}}', 'for every event, the result is not JSON'],
    ['<a>{% for b in data.b %}<b/>{% endfor %}</c>', 'for every event, the result is not XML', 'text/xml'],
    ['<a href="?b=1&c={{ id }}"/>', 'a tag is malformed', 'text/xml'],
    ['<?xml version="1.0" encoding="ISO-8859-1"?><a/>', 'it is sent as UTF-8', 'text/xml'],
    ['"{{ id }},{{ type }}', 'a quote is not closed', 'text/csv'],
  ].map(([body, fault, type = 'application/json']) => [body, fault, type]),
)('refuses to save %j', (body, fault, content_type) => expect(faultOf({ content_type, body })).toContain(fault));

test.each([
  '{% if type == "a" %}{"a":1}{% endif %}{% if type == "b" %}{"b":2}{% endif %}',
  '{"a": {{ data.whole }}.{{ data.cents }}}',
  '{ {{ data.key }}: {{ data.value }} }',
  '{% capture a %}{"a":{% endcapture %}{{ a }}1}',
])('saves what some event makes well-formed: %s', (body) =>
  expect(faultOf({ content_type: 'application/json', body })).toBeUndefined(),
);

const STEPS = 'more than the limit of 500,000 steps';
const SIZE = 'larger than the limit of 1572864 bytes';
const times = (count: number, body: string) => `{% for i in (1..${count}) %}${body}{% endfor %}`;

test.each([
  [times(1e9, ''), STEPS],
  [times(1000, times(1000, '')), STEPS],
  [`{% assign a = data.tags %}${times(60, '{% assign a = a | concat: a %}')}`, STEPS],
  [`{% assign a = id %}${times(60, '{% assign a = a | replace: "", a %}')}`, STEPS],
  [`${times(60, '{% capture a %}{{ a }}{{ a }}{% endcapture %}')}{{ a }}`, STEPS],
  ['{{ created_at | date: "%999999999N" }}', STEPS],
  [times(1000, '{{ created_at | date: "%c" | size }}'), STEPS],
  [`{% assign a = id %}${times(60, '{% assign a = a | append: a %}')}`, SIZE],
  [times(2000, 'x'.repeat(1000)), SIZE],
  [times(1000, 'ä'.repeat(1000)), SIZE],
  [`{% assign a = 7 %}${times(60, '{% assign a = a | times: a %}')}`, 'more than 50 digits'],
  ['{{ data.huge | plus: 1 }}', 'more than 50 digits'],
  ['\n{{ 1 | divided_by: data.none }}', 'line 2: division by zero'],
  ['{{ data.name | times: 2 }}', 'a value is not a number'],
])('stops %#', (body, fault) => expect(() => text(body)).toThrow(fault));
