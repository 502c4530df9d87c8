// Every result is read back by Python's parsers.
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { Catalogue, TEMPLATE_STARTERS, writeEnvelope } from '#contracts';
import { parseAll } from '../../../../../test/flows/parsers.js';
import { faultOf, join, render } from './engine.js';

const HEAD = {
  id: 'evt_1',
  type: 'order.placed',
  schema_version: 1,
  store_id: 'de',
  created_at: '2027-01-02T10:00:00Z',
};
const [JSON_TYPE, XML, CSV, FORM] = ['application/json', 'text/xml', 'text/csv', 'application/x-www-form-urlencoded'];

const bytes = (content_type: string, body: string, data: object | string) =>
  render({ content_type, body }, writeEnvelope(HEAD, typeof data === 'string' ? data : JSON.stringify(data)));
const text = (...args: Parameters<typeof bytes>) => bytes(...args).toString();

const PIECES = [...'"\'\\,;|\t\r\n<>&=+-@% ]aä\u2028😀', ']]>', '-->', '</a>', '&amp;', '","b":"', '{{ id }}', '%41'];
const piece = fc.constantFrom(...PIECES);
const TEXTS = [...PIECES, ...fc.sample(fc.string({ unit: piece, minLength: 2 }), { seed: 1, numRuns: 200 })];

const readBack = (format, contentType: string, body: string) =>
  parseAll(TEXTS.map((x) => [format, text(contentType, body, { x, list: [x] })]));

test('no text breaks out of JSON, in quotes or out of them, with `json` or without', async () => {
  const body = `{% capture words %}"{{ data.x }}"\\n{% endcapture %}{% capture part %}{"x": "{{ data.x }}"}{% endcapture %}
    {% assign encoded = data.x | json %}
    ["{{ data.x }}", {{ data.x | json }}, {{ data.x }}, "\\"{{ data.x | append: '' }}\\\\", {% echo data.x %}, {{ encoded }},
     {"{{ data.x }}": {{ data.list }}}, "{{ words }}", {{ part }}, "{{ data.list | json }}", {{ data.none }}, "{{ data.none }}"]`;
  expect(await readBack('json', 'application/vnd.erp+json; charset=utf-8', body)).toEqual(
    TEXTS.map((x) => [x, x, x, `"${x}\\`, x, x, { [x]: [x] }, `"${x}"\n`, { x }, JSON.stringify([x]), null, '']),
  );
});

test('a value keeps its type in JSON, whatever it holds', async () => {
  const body =
    '[{{ data.id }}, {{ data.price }}, {{ data.total | plus: 0 }}, {{ data.total }}, "{{ data.id }}", {{ data.zip }}]';
  const data = '{"id":9007199254740993,"price":19.90,"total":"19.90","zip":"10115"}';
  const [id, price] = [{ number: '9007199254740993' }, { number: '19.90' }];
  expect(await parseAll([['json', text(JSON_TYPE, body, data)]])).toEqual([
    [id, price, price, '19.90', id.number, '10115'],
  ]);
});

test('no text breaks out of an element, an attribute, CDATA or a comment, and `escape` escapes once', async () => {
  const body = `{% capture part %}<b>{{ data.x }}</b>{% endcapture %}
    <?xml version="1.0"?><a one="{{ data.x }}" two='{{ data.x | escape }}'>{{ data.x }}<!-- {{ data.x }}{{ data.x }} -->
    {{- part }}<b>{{ data.x | escape }}</b><b><![CDATA[]]{{ data.x }}{{ data.x }}>]]></b></a>`;
  expect(await readBack('xml', XML, body)).toEqual(
    TEXTS.map((x) => {
      const children = [x, x, `]]${x}${x}>`].map((text) => ({ tag: 'b', text, children: [] }));
      return { tag: 'a', one: x, two: x, text: x, children };
    }),
  );
});

test('what XML cannot hold is replaced, and a value in a tag must be a name', async () => {
  const body = '<{{ data.name }}>{{ data.x }}</{{ data.name }}>';
  const [element] = await parseAll([['xml', text(XML, body, { name: 'a', x: '\0\x0b\ud800\uffff' })]]);
  expect(element).toMatchObject({ tag: 'a', text: '\ufffd'.repeat(4) });
  expect(() => text(XML, body, { name: 'a b="c"' })).toThrow('must be a name');
});

test.each([',', ';'])('no text leaves its cell or becomes a formula, with "%s" between cells', async (separator) => {
  const cells = [
    '{{ data.x }}',
    '"{{ data.x }}"',
    'a {{ data.x }} {{ data.x }}',
    '"""{{ data.x }}"", b"',
    '{{ -19.90 }}',
  ];
  const safe = (x: string) => (/^([\t\r]|\s*[-=+@])/.test(x) ? `'${x}` : x);
  const body = `{% if true %}\r\n${cells.join(separator)}\r\n{% endif %}\r\n`;
  expect(await readBack(separator === ',' ? 'csv' : 'csv;', CSV, body)).toEqual(
    TEXTS.map((x) => [[safe(x), safe(x), `a ${x} ${x}`, `"${x}", b`, '-19.90']]),
  );
  expect(text(CSV, '{{ data.a }}{{ data.b }},=1+1', { a: '', b: '=cmd()' })).toBe("'=cmd(),=1+1");
});

test('no text breaks out of a form, and `url_encode` encodes once', async () => {
  const body = 'a={{ data.x }}\n  &b={{ data.x | url_encode }}&c=für {{ data.x }}&d={{ data.list | json }}\n';
  expect(await readBack('form', FORM, body)).toEqual(
    TEXTS.map((x) => Object.entries({ a: x, b: x, c: `für ${x}`, d: JSON.stringify([x]) })),
  );
});

test('`raw` escapes nothing, and a result that is malformed is refused', () => {
  expect(text(XML, '<a>{{ data.x | raw }}</a>', { x: '<b/>' })).toBe('<a><b/></a>');
  expect(() => text(XML, '<a>{{ data.x | raw }}</a>', { x: '<b>' })).toThrow('not XML');
  expect(() => text(JSON_TYPE, '[{% for a in data.x %}{{ a }},{% endfor %}]', { x: [1] })).toThrow('not JSON');
  expect(() => text(JSON_TYPE, '{% if data.x %}{}{% endif %}', {})).toThrow('the result is empty');
  expect(() => text(JSON_TYPE, '"\\{{ data.x }}"', { x: '"' })).toThrow('cannot follow a backslash');
});

test('`raw` lets no value of a capture out', () => {
  const capture = '{% capture part %} {"x": "{{ data.x }}"} {% endcapture %}';
  const x = '", "admin": "1';
  expect(JSON.parse(text(JSON_TYPE, `${capture}{{ part | raw }}`, { x }))).toEqual({ x });
  for (const output of [
    '{{ part | strip | raw }}',
    '{{ "" | append: part | raw }}',
    '{% assign parts = part | split: ";" %}{{ parts[0] | raw }}',
    '{% assign parts = part | split: ";" %}{% for one in parts %}{{ one | raw }}{% endfor %}',
  ])
    expect(faultOf({ content_type: JSON_TYPE, body: capture + output })).toContain('filtered capture');
});

test.each([
  ['Application/JSON;Charset="UTF-8"', '"{{ data.name }}"', '"Doe, \\"J\\""'],
  ['application/json-rpc', '"{{ data.name }}"', '"Doe, \\"J\\""'],
  ['TEXT/XML', '<a>{% for i in (1..2) %}<line{{ i }}/>{% endfor %}</a>', '<a><line1/><line2/></a>'],
  [XML, '{% capture b %}A &amp; B{% endcapture %}<a b="{{ b }}">{{ b }}</a>', '<a b="A &amp; B">A &amp; B</a>'],
  ['text/html', 'We <3 {{ data.name }}', 'We <3 Doe, &quot;J&quot;'],
  [CSV, '{{ data.phone }},{{ "+1+A1" }}', "+49 (30) 123-456,'+1+A1"],
  [CSV, '  {% if true %}\r\n{{ id }},1\r\n  {% endif %}\r\n  ', 'evt_1,1\r\n'],
  ['text/tab-separated-values', '{{ data.name }}\t{{ id }}', 'Doe, "J"\tevt_1'],
])('ordinary values arrive unchanged in %s: %j', (contentType, body, expected) =>
  expect(text(contentType, body, { name: 'Doe, "J"', phone: '+49 (30) 123-456' })).toBe(expected),
);

test.each([
  '{% # For the ERP %}',
  '  {% liquid\n assign a = 1\n%}',
  '{% capture a %}b{% endcapture %}',
  '{% if id %}\n  {% assign a = 1 %}\n{% endif %}',
])('a batch has its heading once after %j', (start) => {
  const body = `${start}\nid,n\n{{ id }},1\n`;
  const part = bytes(CSV, body, {});
  expect(String(join({ content_type: CSV, body }, [part, part]))).toBe('id,n\nevt_1,1\nevt_1,1\n');
});

test('a batch is one document of its type', async () => {
  const batch = (content_type: string, body: string) =>
    join(
      { content_type, body },
      ['a', 'b\n'].map((x) => bytes(content_type, body, { x })),
    ).toString();
  const [json, xml, csv, form] = await parseAll([
    ['json', batch(JSON_TYPE, '{"x": {{ data.x }}}\n')],
    ['xml', batch(XML, '<?xml version="1.0"?>\n<x>{{ data.x }}</x>')],
    ['csv', batch(CSV, '{% assign x = data.x %}\nid,x\n{{ id }},{{ x }}')],
    ['form', batch(FORM, 'x[]={{ data.x }}')],
  ]);
  expect(json).toEqual({ events: [{ x: 'a' }, { x: 'b\n' }] });
  expect(xml).toMatchObject({ tag: 'events', children: [{ text: 'a' }, { text: 'b\n' }] });
  expect(csv).toEqual([
    ['id', 'x'],
    ['evt_1', 'a'],
    ['evt_1', 'b\n'],
  ]);
  expect(form).toEqual([
    ['x[]', 'a'],
    ['x[]', 'b\n'],
  ]);
  expect(batch('application/x-ndjson', '{\n  "x": {{ data.x }}\n}')).toBe('{"x": "a"}\n{"x": "b\\n"}\n');
});

describe('the starters', () => {
  const example = (type: string) => new Catalogue(new Map()).find(type, 1).example as { object };
  const started = (data: object) =>
    parseAll(
      TEMPLATE_STARTERS.map(({ template: { content_type, body } }) => [
        /json|xml|csv/.exec(content_type)[0] as 'json',
        text(content_type, body, data),
      ]),
    );

  test('carry an order', async () => {
    const { object: order } = example('order.placed');
    const customer = { ...order.customer, first_name: '=<!channel>', last_name: 'O"Neil, & Co' };
    const [chat, xml, csv, data] = await started({ object: { ...order, customer } });
    const name = '=<!channel> O"Neil, & Co';
    expect(chat).toEqual({ text: 'order.placed: TEST-1001, 23.80 EUR, =&lt;!channel&gt; O"Neil, &amp; Co' });
    expect(Object.fromEntries(xml.children.map((child) => [child.tag, child]))).toMatchObject({
      number: { text: 'TEST-1001' },
      customer: { email: customer.email, text: name },
      'ship-to': { children: expect.arrayContaining([{ tag: 'city', text: 'Berlin', children: [] }]) },
      lines: { children: [{ sku: 'TEST-MUG', quantity: '1', price: '20.00', text: 'Mug' }] },
      total: { currency: 'EUR', tax: '3.80', text: '23.80' },
    });
    expect(csv).toEqual([
      ['evt_1', 'order.placed', 'TEST-1001', order.created_at, customer.email, `'${name}`, '23.80', 'EUR'],
    ]);
    expect(data.object.customer).toEqual(customer);
  });

  test('stay well-formed for any other event, and have room for an order of 6,000 lines', async () => {
    expect((await started(example('product.updated')))[0]).toEqual({ text: 'order.placed: test-product' });
    const lines = Array(6000).fill(example('order.placed').object.lines[0]);
    expect(text(XML, TEMPLATE_STARTERS[1].template.body, { object: { lines } }).match(/<line /g)).toHaveLength(6000);
  });

  test.each(TEMPLATE_STARTERS)('$id can be saved, and the manual names it', ({ id, template }) => {
    expect(faultOf(template)).toBeUndefined();
    expect(readFileSync('docs/templates.md', 'utf8')).toContain(`\`${id}\``);
  });
});
