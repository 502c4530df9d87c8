import { setTimeout as sleep } from 'node:timers/promises';
import type { ApiError, Query, Schemas } from '#client';
import { SetupError } from '../setup.js';
import type { Api } from './api.js';
import { connect } from './connection.js';
import type { ClientOptions } from './options.js';
import { print, printJson, printTable, Progress, remark } from './output.js';
import { templateField, type TemplateOptions } from './template.js';

/** A test may take an endpoint's longest timeout, and then needs time to reach the log. */
const TEST_WAIT_MS = 45_000;

/** The API's name for each option. */
const FIELDS = {
  target: 'url',
  uid: 'uid',
  description: 'description',
  type: 'event_types',
  store: 'store_ids',
  filter: 'filter',
  payload: 'payload',
  method: 'method',
  scheme: 'signature_scheme',
  secret: 'secret',
  header: 'headers',
  auth: 'auth',
  ordering: 'ordering',
  timeoutMs: 'timeout_ms',
  concurrency: 'max_concurrency',
  rateLimit: 'rate_limit_per_second',
} as const;

export type SettingOptions = ClientOptions &
  TemplateOptions &
  Partial<Record<keyof typeof FIELDS, unknown>> & { set?: object };
export type ListOptions = ClientOptions & Pick<Query<'get', '/v1/endpoints'>, 'status' | 'search'>;
export type TestOptions = ClientOptions & { type?: string; store?: string };
export type RotateOptions = ClientOptions & { overlap?: number; secret?: string };

/** `--set` takes any field, so these are for the API to check. */
const fieldsOf = async (options: SettingOptions): Promise<object> => ({
  ...Object.fromEntries(
    Object.entries(options).flatMap(([name, value]) =>
      name in FIELDS ? [[FIELDS[name as keyof typeof FIELDS], value]] : [],
    ),
  ),
  ...(await templateField(connect(options), options)),
  ...options.set,
});

function present(endpoint: Schemas['Endpoint'], { json }: ClientOptions): void {
  if (json) return printJson(endpoint);
  const rows = Object.entries(endpoint).map(([name, value]): [string, string] => [
    name,
    typeof value === 'string' ? value : JSON.stringify(value),
  ]);
  printTable(rows.filter(([, text]) => !['', 'null', 'false', '[]', '{}'].includes(text)));
}

function presentSecret(endpoint: Schemas['EndpointWithSecret'], { json }: ClientOptions): void {
  if (json) return printJson(endpoint);
  const { id, url, secret, public_key } = endpoint;
  printTable([['id', id], ['url', url], ['secret', secret], ...(public_key ? [['public_key', public_key]] : [])]);
  remark('Keep the secret now: it is not shown again.');
}

export async function listEndpoints({ status, search, ...options }: ListOptions): Promise<void> {
  const endpoints = [];
  for await (const endpoint of connect(options).all('/v1/endpoints', { query: { status, search } }))
    endpoints.push(endpoint);
  if (options.json) return printJson(endpoints);
  if (endpoints.length === 0) return remark('No endpoints. `cartwire endpoints create <url>` adds one.');
  printTable([
    ['ID', 'STATUS', 'URL', 'TYPES', 'DESCRIPTION'],
    ...endpoints.map((row) => [row.id, row.status, row.url, row.event_types.join(), row.description]),
  ]);
}

export async function create(options: SettingOptions): Promise<void> {
  presentSecret(
    await connect(options).post('/v1/endpoints', { body: JSON.stringify(await fieldsOf(options)) }),
    options,
  );
}

export async function show(id: string, options: ClientOptions): Promise<void> {
  present(await connect(options).get('/v1/endpoints/{id}', { id }), options);
}

export async function update(id: string, options: SettingOptions): Promise<void> {
  const fields = await fieldsOf(options);
  if (Object.keys(fields).length === 0) throw new SetupError('Nothing to change. Run with --help for the options.');
  present(await connect(options).patch('/v1/endpoints/{id}', { id, body: fields }), options);
}

export async function setStatus(id: string, status: 'active' | 'paused', options: ClientOptions): Promise<void> {
  const endpoint = await connect(options).patch('/v1/endpoints/{id}', { id, body: { status } });
  if (options.json) printJson(endpoint);
  else print(`${endpoint.id} is ${endpoint.status}.`);
}

export async function rotate(id: string, { overlap, secret, ...options }: RotateOptions): Promise<void> {
  const body = { overlap_seconds: overlap, secret };
  presentSecret(await connect(options).post('/v1/endpoints/{id}/rotate-secret', { id, body }), options);
}

export async function remove(id: string, options: ClientOptions): Promise<void> {
  await connect(options).delete('/v1/endpoints/{id}', { id });
  if (options.json) printJson({ id, deleted: true });
  else print(`${id} is deleted.`);
}

async function attempted(api: Api, deliveryId: string): Promise<Schemas['DeliveryDetail']> {
  for (const deadline = Date.now() + TEST_WAIT_MS; Date.now() < deadline; await sleep(200)) {
    const delivery = await api.get('/v1/deliveries/{id}', { id: deliveryId }).catch((error: ApiError) => {
      if (error.status !== 404) throw error;
    });
    if (delivery && (delivery.attempts.length > 0 || delivery.error)) return delivery;
  }
  throw new SetupError(`The log has no attempt of ${deliveryId} yet. Are the delivery and audit services running?`);
}

export async function test(id: string, { type, store, ...options }: TestOptions): Promise<void> {
  const api = connect(options);
  const sent = await api.post('/v1/endpoints/{id}/test', { id, body: { type, store_id: store } });
  const progress = new Progress();
  progress.show('Waiting for the answer…');
  const delivery = await attempted(api, sent.delivery_id).finally(() => progress.clear());
  if (delivery.status !== 'delivered') process.exitCode = 1;
  if (options.json) return printJson(delivery);
  if (delivery.attempts.length === 0) return print(`Held: ${delivery.error}`);
  const { status_code, error, latency_ms, response } = delivery.attempts.at(-1)!;
  const result = delivery.status === 'delivered' ? 'Delivered' : 'Failed';
  print(`${result}: ${status_code ?? error} after ${Math.round(latency_ms)} ms`);
  if (status_code !== null && error) print(error);
  response?.split(/\r?\n/).forEach(print);
}
