import type { Schemas } from '#client';
import type { Api } from '../client/api.js';
import { connect } from '../client/connection.js';
import type { ClientOptions } from '../client/options.js';
import { print, printJson, printTable } from '../client/output.js';
import { SetupError } from '../setup.js';

export async function allSources(api: Api, query: { api_url?: string } = {}): Promise<Schemas['Source'][]> {
  const sources = [];
  for await (const source of api.all('/v1/sources', { query })) sources.push(source);
  return sources;
}

export async function listSources(options: ClientOptions): Promise<void> {
  const sources = await allSources(connect(options));
  if (options.json) return printJson(sources);
  printTable([
    ['ID', 'PLATFORM', 'STORE', 'NAME', 'HEALTH', 'EVENTS', 'REJECTED', 'FAILED CHECKS', 'LAST EVENT'],
    ...sources.map(({ id, platform, store_id, name, health, activity: { accepted, rejected, failed_checks } }) => [
      ...[id, platform, store_id, name || null, health.status],
      ...[accepted.count, rejected.count, failed_checks.count, accepted.last_at],
    ]),
  ]);
  const problems = sources.flatMap(({ id, health }) => health.problems.map(({ message }) => `${id}: ${message}`));
  if (problems.length > 0) ['', ...problems].forEach(print);
}

export async function testSource(id: string, options: ClientOptions): Promise<void> {
  const connection = await connect(options).post('/v1/sources/{id}/test', { id });
  if (options.json) printJson(connection);
  if (connection.error !== null) throw new SetupError(connection.error);
  if (!options.json) print(`The shop answered in ${connection.latency_ms} ms.`);
}
