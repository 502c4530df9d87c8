import { Parser } from '@asyncapi/parser';
import { Ajv } from 'ajv';
import formats from 'ajv-formats';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { builtInEntries, compileSchema } from '#contracts';
import { closeReceivers, dataOf, subscribe } from './flows/subscribe.js';
import { codeIn } from './flows/manual.js';
import { eventually, install, kcat, PACKAGE_DIR, type Installation } from './rig/index.js';

let cw: Installation;
beforeAll(async () => {
  cw = await install();
  await cw.serve();
});
afterAll(async () => {
  await closeReceivers();
  await cw.stop();
});

const [firstVersion, secondVersion] = codeIn('catalogue.md', 'json').map((text) => JSON.parse(text));
const add = (definition: object) => cw.api('POST', '/v1/event-types', definition);
const added = async (definition: object) => expect(await add(definition)).toMatchObject({ status: 201 });
const rawDataOf = ({ body }: { body: Buffer }) => body.subarray(body.indexOf('"schema_version"')).toString();

test('the built-in types are listed, and bind only a publisher that declares a version', async () => {
  const listed = [];
  for (let cursor: string | null = ''; cursor !== null;) {
    const { body } = await cw.api('GET', `/v1/event-types?limit=7&cursor=${cursor}`);
    listed.push(...body.data);
    cursor = body.next_cursor;
  }
  const builtIn = (entries: { built_in: boolean }[]) => entries.filter(({ built_in }) => built_in);
  expect(builtIn(listed)).toEqual(builtIn((await cw.api('GET', '/v1/event-types')).body.data));
  const placed = listed.find(({ type }) => type === 'order.placed');
  expect(placed).toMatchObject({ built_in: true, schema: { properties: { object: { type: 'object' } } } });

  const data = { anything: true };
  expect(await cw.publish({ type: 'order.placed', data })).toMatchObject({ status: 202 });
  expect(await cw.publish({ type: 'not.listed', schema_version: 3, data })).toMatchObject({ status: 202 });
  const declared = (type: string, schema_version: number, given: object = data) =>
    cw.publish({ type, schema_version, data: given });
  expect(await declared('order.placed', 1)).toMatchObject({ status: 422, text: expect.stringContaining("'object'") });
  expect(await declared('order.placed', 3)).toMatchObject({
    status: 422,
    text: expect.stringContaining('no version 3'),
  });
  expect(await declared('order.deleted', 1, { object: { id: '7' } })).toMatchObject({ status: 202 });

  await added({ type: 'order.paid', schema_version: 1, replace_built_in: true, schema: { required: ['anything'] } });
  expect(await declared('order.paid', 1)).toMatchObject({ status: 202 });
});

test.concurrent('an endpoint on version 1 gets the same bytes after version 2 is added', async () => {
  const { type } = firstVersion;
  await added(firstVersion);
  const pinned = await subscribe(cw, undefined, { event_types: [type], schema_versions: { [type]: 1 } });
  const unpinned = await subscribe(cw, undefined, { event_types: [type] });
  const publish = async (version: number, data: string) => {
    const event = `{"type":"${type}","schema_version":${version},"created_at":"2027-01-01T10:00:00Z","data":${data}}`;
    expect(await cw.publish(event)).toMatchObject({ status: 202 });
  };
  const older = '{"number":"R-\\u0031", "id":9007199254740993,"total":"49.90"}';
  const newer = '{"reference":"R-\\u0031", "id":9007199254740993,"amount":{"value":"49.90"}}';
  await publish(1, older);
  await Promise.all([pinned.arrived(1), unpinned.arrived(1)]);

  await added(secondVersion);
  const later = await subscribe(cw, undefined, { event_types: [type] });
  await publish(1, older);
  await later.arrived(1);
  await publish(2, newer);
  await Promise.all([pinned.arrived(3), unpinned.arrived(3), later.arrived(2)]);

  const asVersion = (version: number, data: string) =>
    `"schema_version":${version},"store_id":"default","created_at":"2027-01-01T10:00:00.000Z","data":${data}}`;
  expect([...pinned.requests, ...unpinned.requests].map(rawDataOf)).toEqual(Array(6).fill(asVersion(1, older)));
  expect(later.requests.map(rawDataOf)).toEqual([asVersion(1, older), asVersion(2, newer)]);

  await pinned.change({ schema_versions: { 'invoice.*': 2 } });
  await publish(2, newer);
  await pinned.arrived(4);
  expect(rawDataOf(pinned.requests[3])).toBe(asVersion(2, newer));
});

test.concurrent('an event that cannot be converted is not sent, and arrives once the downgrade is mended', async () => {
  const endpoint = await subscribe(cw, undefined, { retry_schedule_seconds: [] });
  const { type } = endpoint;
  await added({ type, schema: { required: ['code'] } });
  await added({ type, schema: {}, example: { code: 'A' }, downgrade: [] });
  const delivery = await endpoint.settled(await endpoint.publish({ schema_version: 2, data: { sku: 'B' } }), 'held');
  expect(delivery).toMatchObject({ reason: 'payload_error', attempts: [] });
  expect(delivery.error).toContain("into version 1: data must have required property 'code'");
  expect(endpoint.requests).toEqual([]);

  const downgrade = [{ op: 'rename', path: 'data.sku', to: 'code' }];
  expect(await cw.api('PATCH', `/v1/event-types/${type}/versions/2`, { downgrade })).toMatchObject({ status: 200 });
  await endpoint.arrived(1);
  expect(dataOf(endpoint.requests[0])).toEqual({ code: 'B' });
});

test.concurrent('a bad definition is refused with its field, and leaves nothing behind', async () => {
  const type = 'parcel.sent';
  await added({ type, schema: { $schema: 'http://json-schema.org/draft-07/schema#', required: ['code'] } });
  const next = { type, schema: {}, example: { code: 1 }, downgrade: [] };
  const refusals: [object, string][] = [
    [{ type: 'cartwire.mine', schema: {} }, 'type'],
    [{ ...next, schema: { type: 'text' } }, 'schema'],
    [{ ...next, schema: { $ref: '#' } }, 'schema'],
    [{ ...next, schema: { $ref: 'https://schemas.test/parcel' } }, 'schema'],
    [{ ...next, schema: { required: ['weight'] } }, 'example'],
    [{ ...next, schema_version: 5 }, 'schema_version'],
    [{ ...next, downgrade: undefined }, 'downgrade'],
    [{ ...next, downgrade: [{ op: 'remove', path: 'data.code' }] }, 'downgrade'],
    [{ ...next, downgrade: [{ op: 'set', path: 'data.code', expression: '1 +' }] }, 'downgrade[0]'],
  ];
  for (const [definition, field] of refusals)
    expect((await add(definition)).body).toMatchObject({ status: 422, field });
  expect(await add({ type, schema_version: 1, schema: {} })).toMatchObject({ status: 409 });
  expect((await cw.api('GET', `/v1/event-types?type=${type}`)).body.data).toHaveLength(1);

  const { token } = (await cw.api('POST', '/v1/keys', { role: 'admin', store_ids: ['default'] })).body;
  expect(await cw.api('POST', '/v1/event-types', next, token)).toMatchObject({ status: 403 });
});

test.concurrent('only the newest version of an own type can be withdrawn', async () => {
  const type = 'parcel.weighed';
  await added({ type, schema: {} });
  await added({ type, schema: {}, example: {}, downgrade: [] });
  const statusOf = async (method: string, path: string) => (await cw.api(method, `/v1/event-types/${path}`)).status;
  expect(await statusOf('DELETE', 'order.placed/versions/1')).toBe(409);
  expect(await statusOf('DELETE', `${type}/versions/1`)).toBe(409);
  expect(await statusOf('DELETE', `${type}/versions/2`)).toBe(204);
  expect([await statusOf('GET', `${type}/versions/1`), await statusOf('GET', `${type}/versions/2`)]).toEqual([
    200, 404,
  ]);
});

test.concurrent('a version that an event or a pin uses cannot be withdrawn', async () => {
  const endpoint = await subscribe(cw);
  const { type } = endpoint;
  const withdraw = async (version: number) =>
    (await cw.api('DELETE', `/v1/event-types/${type}/versions/${version}`)).body;
  const next = { type, schema: {}, example: {}, downgrade: [] };
  await added({ type, schema: {} });
  await added(next);
  await added(next);

  await endpoint.change({ schema_versions: { [type]: 3 } });
  expect(await withdraw(3)).toMatchObject({ status: 409, detail: expect.stringContaining(endpoint.id) });
  await endpoint.change({ schema_versions: {} });
  await endpoint.publish({ schema_version: 2, data: { schema_version: 3, nested: true } });
  await cw.api('POST', `/v1/endpoints/${endpoint.id}/test`, { type, schema_version: 3 });
  expect(await withdraw(3)).toBeUndefined();
  expect(await withdraw(2)).toMatchObject({ status: 409, detail: expect.stringContaining('the log has events') });

  // The log cannot have this event yet.
  await added(next);
  await endpoint.publish({ schema_version: 3 });
  expect(await withdraw(3)).toMatchObject({ status: 409 });
});

test.concurrent('an event that is accepted while its version is withdrawn is still converted', async () => {
  const endpoint = await subscribe(cw, undefined, { status: 'paused' });
  const { type } = endpoint;
  await added({ type, schema: {} });
  await added({ type, schema: {}, example: {}, downgrade: [{ op: 'rename', path: 'data.sum', to: 'total' }] });
  await added({ type, schema: {}, example: {}, downgrade: [{ op: 'rename', path: 'data.amount', to: 'sum' }] });
  await endpoint.publish({ schema_version: 3, data: { amount: 5 } });
  // What two withdrawals do if the first has read the log before the event came.
  await cw.sql('UPDATE event_types SET deleted_at = now() WHERE type = $1 AND schema_version > 1', [type]);
  await endpoint.change({ status: 'active' });
  await endpoint.arrived(1);
  expect(JSON.parse(String(endpoint.requests[0].body))).toMatchObject({ schema_version: 1, data: { total: 5 } });
});

test.concurrent('a built-in type is not replaced while an event or a pin uses its version 2', async () => {
  const [published, pinned] = ['order.cancelled', 'listing.status_changed'];
  const data = builtInEntries().get(`${published}@2`)!.example;
  expect(await cw.publish({ type: published, schema_version: 2, data })).toMatchObject({ status: 202 });
  await subscribe(cw, undefined, { schema_versions: { [pinned]: 2 } });
  for (const [type, why] of [
    [published, 'the log has events'],
    [pinned, 'pinned by'],
  ]) {
    const { body } = await add({ type, schema_version: 1, replace_built_in: true, schema: {} });
    expect(body).toMatchObject({ status: 409, detail: expect.stringContaining(why) });
    expect((await cw.api('GET', `/v1/event-types/${type}/versions/2`)).body).toMatchObject({ built_in: true });
  }
});

test.concurrent('a built-in name is not taken by accident, and a pin must name a version that exists', async () => {
  for (const type of ['order.shipped', 'Product.Created'])
    for (const schema_version of [undefined, 1, 2])
      expect((await add({ type, schema_version, schema: {} })).body).toMatchObject({ status: 422, field: 'type' });
  expect((await add({ type: 'order.shipped', replace_built_in: true, schema: {} })).status).toBe(422);
  expect((await cw.api('GET', '/v1/event-types/product.created/versions/1')).body).toMatchObject({ built_in: true });
  const endpoint = await subscribe(cw);
  const path = `/v1/endpoints/${endpoint.id}`;
  for (const schema_versions of [{ 'order.plcaed': 1 }, { 'odrer.*': 1 }, { 'order.placed': 3 }, { 'product.*': 2 }]) {
    const refusal = { status: 422, field: 'schema_versions' };
    expect((await cw.api('PATCH', path, { schema_versions })).body).toMatchObject(refusal);
    expect((await cw.api('POST', '/v1/endpoints', { url: cw.apiUrl, schema_versions })).body).toMatchObject(refusal);
  }
  await cw.sql(`UPDATE endpoints SET options = options || '{"schema_versions": {"stored.before": 1}}' WHERE id = $1`, [
    endpoint.id,
  ]);
  await endpoint.change({ schema_versions: { 'stored.before': 1, 'order.*': 2 } });
});

test.concurrent('an example keeps its text, and a test carries it in the version that the endpoint gets', async () => {
  const older = await subscribe(cw);
  const { type } = older;
  const schema = '{"properties":{"id":{"maximum":9223372036854775807}}}';
  const example = '{"id":820982911946154508,"total":19.90,"note":"new"}';
  await added({ type, schema: {} });
  const downgrade = '[{"op":"remove","path":"data.note"}]';
  const made = await cw.api(
    'POST',
    '/v1/event-types',
    `{"type":"${type}","schema":${schema},"example":${example},"downgrade":${downgrade}}`,
  );
  const path = `/v1/event-types/${type}/versions/2`;
  const replies = [
    made,
    await cw.api('PATCH', path, { description: 'Newer' }),
    await cw.api('GET', path),
    await cw.api('GET', `/v1/event-types?type=${type}`),
  ];
  for (const { text } of replies) expect(text).toContain(`"schema":${schema},"example":${example}`);

  const newer = await subscribe(cw, undefined, { event_types: [type] });
  const versionsOf = async ({ id }) => (await cw.api('GET', `/v1/endpoints/${id}`)).body.versions;
  expect(await versionsOf(older)).toEqual([{ type, schema_version: 1, newest_version: 2, pinned: false }]);
  expect(await versionsOf(newer)).toMatchObject([{ schema_version: 2 }]);
  const tested = async (endpoint, body) => {
    const count = endpoint.requests.length;
    expect(await cw.api('POST', `/v1/endpoints/${endpoint.id}/test`, body)).toMatchObject({ status: 202 });
    await endpoint.arrived(count + 1);
    const text = endpoint.requests[count].body.toString();
    return [JSON.parse(text).schema_version, text.slice(text.indexOf('"data":') + '"data":'.length, -1)];
  };
  expect(await tested(older, { type })).toEqual([1, '{"id":820982911946154508,"total":19.90}']);
  expect(await tested(newer, { type })).toEqual([2, example]);
  expect(await tested(older, { type, schema_version: 2, data: { id: 1, note: 'mine' } })).toEqual([1, '{"id":1}']);
  const [version, order] = await tested(newer, { type: 'order.refunded' });
  expect([version, JSON.parse(order)]).toEqual([2, builtInEntries().get('order.refunded@2')!.example]);

  const refused = async (body) => (await cw.api('POST', `/v1/endpoints/${newer.id}/test`, body)).body.field;
  expect(await refused({ type, schema_version: 3 })).toBe('schema_version');
  expect(await refused({ type: 'order.placed', schema_version: 2, data: {} })).toBe('data');
});

test('every built-in version has an example that fits it', () => {
  for (const [name, { schema, example }] of builtInEntries())
    expect([name, typeof example, compileSchema(schema)(example)]).toEqual([name, 'object', undefined]);
});

test.concurrent('the AsyncAPI document is valid, and real records fit it', async () => {
  const text = readFileSync(join(PACKAGE_DIR, 'docs/asyncapi.yaml'), 'utf8');
  const { document, diagnostics } = await new Parser().parse(text);
  expect(diagnostics.filter(({ severity }) => severity === 0)).toEqual([]);

  const { components } = parse(text);
  // Here, unlike for readers, a field that the document does not name is a fault.
  for (const name of ['envelope', 'rejection', 'deadLetter']) components.schemas[name].additionalProperties = false;
  const ajv = formats(new Ajv({ strict: false }));
  const refusing = await subscribe(cw, () => 400);
  const types = [refusing.type, 'product.created', 'customer.created', 'parcel.lost'];
  await kcat.produce(cw.brokers, cw.topic('inbox'), [...types.map((type) => ({ type, data: {} })), 'not JSON']);

  expect(document!.channels().all()).toHaveLength(7);
  for (const channel of document!.channels().all()) {
    const { payload, headers = {} } = components.messages[channel.messages().all()[0]!.id()];
    const records = await eventually(async () => {
      const found = await kcat.consume(cw.brokers, channel.address()!.replace('{prefix}.', cw.topic('')));
      expect(found).not.toEqual([]);
      return found.filter(({ value }) => value !== 'not JSON');
    });
    const fits = ajv.compile({ components, items: { properties: { payload, headers } } });
    fits(records.map((record) => ({ payload: JSON.parse(record.value!), headers: record.headers })));
    expect(fits.errors).toBeNull();
  }
});
