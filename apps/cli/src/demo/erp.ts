import pg from 'pg';
import { Inbox, startWorker, webhookListener } from '#receiver';
import type { Lifetime } from '../local/lifetime.js';
import { describeEvent, listen, say } from './receivers.js';

export interface Erp {
  url: string;
  bookings: () => Promise<number>;
}

/** A receiver built on the kit: it stores each event before it answers, and books it once however often it comes. */
export async function startErp(databaseUrl: string, secret: string, lifetime: Lifetime): Promise<Erp> {
  const pool = new pg.Pool({ connectionString: databaseUrl, options: '-c search_path=erp' });
  const onError = (error: unknown) => say('ERP', String(error));
  pool.on('error', onError);
  await pool.query('CREATE SCHEMA erp; CREATE TABLE erp.bookings (event_id text, type text)');
  const inbox = new Inbox(pool);
  await inbox.setUp();

  const worker = startWorker(
    inbox,
    async (event, transaction) => {
      await transaction.query('INSERT INTO bookings VALUES ($1, $2)', [event.id, event.type]);
      say('ERP', `${describeEvent(event)}: signature verified, stored, booked`);
    },
    { onError },
  );
  lifetime.atEnd(() => worker.stop().then(() => pool.end()));
  return {
    url: await listen(webhookListener({ inbox, secret, onError })),
    bookings: async () => (await pool.query('SELECT FROM bookings')).rowCount ?? 0,
  };
}
