import { isForUser, type Api } from './api.js';
import { connect, connectIngest, type IngestOptions } from './connection.js';
import { counted, printJson, printTable } from './output.js';

/** Receivers refuse a signature from five minutes away, so a warning at one minute leaves time to act. */
const CLOCK_SKEW_MS = 60_000;
const STUCK_MS = 120_000;

interface Finding {
  status: 'ok' | 'warn' | 'fail';
  detail: string;
}

const ok = (detail: string): Finding => ({ status: 'ok', detail });
const warn = (detail: string): Finding => ({ status: 'warn', detail });

async function readiness(service: Api): Promise<Finding> {
  const { response, text } = await service.probe('/readyz');
  if (response.ok && text.includes('"ok"')) return ok(`${service.url} is ready`);
  const faults = text.includes('"faults"') && (JSON.parse(text) as { faults: string[] }).faults.join('; ');
  return { status: 'fail', detail: `${service.url} is not ready: ${faults || `it answers ${response.status}`}` };
}

async function key(api: Api): Promise<Finding> {
  const { name, role } = await api.get('/v1/session');
  return ok(`${name} (${role})`);
}

async function clock(api: Api): Promise<Finding> {
  const { response } = await api.probe('/healthz');
  const skew = Math.abs(Date.parse(response.headers.get('date') ?? '') - Date.now());
  return skew > CLOCK_SKEW_MS ? warn(`${Math.round(skew / 1000)} s apart from the API's`) : ok("agrees with the API's");
}

async function sending(api: Api): Promise<Finding> {
  if ((await api.get('/v1/installation')).paused)
    return warn('all deliveries are paused; resume them in the dashboard, under Settings');
  const until = new Date(Date.now() - STUCK_MS).toISOString();
  const [stuck] = (await api.get('/v1/deliveries', { query: { status: ['pending'], until, limit: 1 } })).data;
  return stuck
    ? warn(`${stuck.id} has been pending since ${stuck.accepted_at}; is the delivery service running?`)
    : ok('not paused, and no delivery is stuck');
}

async function endpoints(api: Api): Promise<Finding> {
  const overview = await api.get('/v1/overview');
  if (overview.endpoint_count === 0) return warn('none yet; `cartwire endpoints create <url>` adds one');
  const troubles = overview.endpoints.flatMap(({ id, url, status, failing_since }) =>
    status !== 'active' || failing_since ? `${id} (${url}) is ${status === 'active' ? 'failing' : status}` : [],
  );
  return troubles.length > 0 ? warn(troubles.join('; ')) : ok(`${overview.endpoint_count} active, none failing`);
}

async function sources(api: Api): Promise<Finding> {
  const unhealthy = (await api.get('/v1/overview')).sources;
  const detail = unhealthy
    .flatMap(({ id, health }) => health.problems.map(({ message }) => `${id}: ${message}`))
    .join(' ');
  if (unhealthy.some(({ health }) => health.status === 'broken')) return { status: 'fail', detail };
  return unhealthy.length > 0 ? warn(detail) : ok('none has a problem');
}

async function dlq(api: Api): Promise<Finding> {
  const { dlq_size } = await api.get('/v1/overview', { query: { limit: 1 } });
  return dlq_size > 0
    ? warn(`${counted(dlq_size, 'failed delivery', 'failed deliveries')}; see \`cartwire dlq list\``)
    : ok('empty');
}

async function rejected(api: Api): Promise<Finding> {
  const [newest] = (await api.get('/v1/rejected', { query: { status: 'open', limit: 1 } })).data;
  return newest ? warn(`some wait in the dashboard; the newest: ${newest.reason}`) : ok('none open');
}

export async function doctor(options: IngestOptions): Promise<void> {
  const api = connect(options);
  const checks: ({ check: string } & Finding)[] = [];
  const run = async (check: string, look: (api: Api) => Promise<Finding>) => {
    const finding = await look(api).catch((error: unknown): Finding => {
      if (!isForUser(error)) throw error;
      return { status: 'fail', detail: error.message };
    });
    checks.push({ check, ...finding });
    return finding.status !== 'fail';
  };

  const isUsable = (await run('api', readiness)) && (await run('key', key));
  await run('ingest', async () => readiness(await connectIngest(options)));
  if (isUsable)
    for (const [name, look] of Object.entries({ clock, sending, sources, endpoints, dlq, rejected }))
      await run(name, look);

  const passed = checks.every(({ status }) => status !== 'fail');
  if (!passed) process.exitCode = 1;
  if (options.json) printJson({ ok: passed, checks });
  else printTable(checks.map(({ status, check, detail }) => [status, check, detail]));
}
