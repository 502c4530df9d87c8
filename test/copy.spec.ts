import { randomBytes } from 'node:crypto';
import { CopyRows, Database } from '#database';
import { readConfig } from '#runtime';
import { eventually } from './rig/index.js';

const url = new URL(process.env.CARTWIRE_TEST_DATABASE_URL!);
const open = () => new Database(readConfig({ CARTWIRE_DATABASE_URL: url.href }));
const patient = open();
url.searchParams.set('query_timeout', '1000');
const hasty = open();
const table = `t${randomBytes(5).toString('hex')}`;
beforeAll(() => patient.rows(`CREATE TABLE ${table} (id integer PRIMARY KEY, note text)`));
beforeEach(() => patient.rows(`TRUNCATE ${table}`));
afterAll(async () => {
  await patient.rows(`DROP TABLE ${table}`);
  await Promise.all([patient, hasty].map((database) => database.onApplicationShutdown()));
});

function copy(database: Database, ids: number[], note = ''): Promise<void> {
  const rows = new CopyRows(table, ['id', 'note'], 0);
  for (const id of ids) rows.row().integer(id).text(note);
  return database.transaction((transaction) => transaction.copy(rows));
}

test('a COPY that is refused while its rows are still on their way fails with the cause', async () => {
  const ids = Array.from({ length: 2000 }, () => 1);
  await expect(copy(patient, ids, 'x'.repeat(5000))).rejects.toMatchObject({ code: '23505' });
  expect(await patient.rows(`SELECT FROM ${table}`)).toEqual([]);
});

test('a COPY that times out behind a lock fails alone, though Postgres answers it later', async () => {
  let outcome: Promise<unknown> | undefined;
  await patient.transaction(async (transaction) => {
    await transaction.rows(`LOCK ${table}`);
    outcome = copy(hasty, [1]).catch((error: Error) => error.message);
    const waitsPastTimeout = `SELECT FROM pg_locks
      WHERE relation = '${table}'::regclass AND waitstart < clock_timestamp() - interval '1200 ms'`;
    await eventually(async () => expect(await transaction.rows(waitsPastTimeout)).toHaveLength(1));
  });
  expect(await outcome).toBe('Query read timeout');
  await copy(hasty, [2], 'größer');
  expect(await patient.rows(`SELECT * FROM ${table}`)).toEqual([{ id: 2, note: 'größer' }]);
});

test('binary rows come byte for byte, however many and large they are', async () => {
  const rows = await patient.binaryRows(
    `SELECT n, decode(repeat('00ff', n * 100), 'hex') FROM generate_series(0, 99) n`,
  );
  expect(rows.map(([n, bytes]) => [n.readInt32BE(), bytes.toString('hex')])).toEqual(
    Array.from({ length: 100 }, (_, n) => [n, '00ff'.repeat(n * 100)]),
  );
  expect(await patient.binaryRows('SELECT 1 WHERE false')).toEqual([]);
});

test.each([
  ['an error', '1 / (n - 5000)', 'division by zero'],
  ['a closed connection', 'pg_terminate_backend(pg_backend_pid())::integer', 'terminating connection'],
  ['a timeout', 'length(pg_sleep(3)::text)', 'Query read timeout'],
])('binary rows that %s cuts off fail with the cause, and alone', async (fault, last, cause) => {
  const database = fault === 'a timeout' ? hasty : patient;
  const select = `SELECT CASE WHEN n = 5000 THEN ${last} ELSE n END FROM generate_series(1, 6000) n`;
  await expect(database.binaryRows(select)).rejects.toThrow(cause);
  expect(await patient.binaryRows('SELECT 1')).toHaveLength(1);
});
