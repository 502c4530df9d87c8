// Only an endpoint's owner changes a delivery's state. Everybody else asks it to, through the table `commands`.
import { endSequence, isOpen, isOvertaken, sequenceAfter, type CommandAction, type DeliveryStatus } from '#contracts';
import { millisecondsOf } from '../bulk.js';
import type { Queryable } from '../database.js';
import { keyColumns, sameDelivery, type DeliveryKey } from './delivery-keys.js';

/**
 * A command names the run that its sender saw, and a recovery starts a new one. Were both given at once, a discard
 * would end the old run and the new one would be sent. So senders share this lock, and a recovery takes it alone.
 */
const RECOVERY_LOCK = `hashtext('cartwire.recovery')`;

/** A delivery as its sender saw it. */
export interface SeenDelivery extends DeliveryKey {
  seen: number;
}

/** With `version`, a command is only for the delivery as someone saw it at that sequence. */
export interface WantedDelivery extends DeliveryKey {
  version?: number;
}

interface Target extends SeenDelivery {
  version: number | null;
  /** As `seen`, without a recovery that is still to come. That is nobody's decision, and overtakes no request. */
  decided: number;
  /** Null while a command that the log does not show yet decides it. */
  status: DeliveryStatus | null;
  sendable: boolean;
}

const readTargets = (database: Queryable, keys: readonly WantedDelivery[]): Promise<Target[]> =>
  database.rows(
    `SELECT k.*, greatest(d.sequence, asked.sequence, 0) AS seen, greatest(d.sequence, asked.decided, 0) AS decided,
       CASE WHEN coalesce(asked.sequence, 0) <= coalesce(d.sequence, 0) THEN coalesce(d.status, 'pending') END AS status,
       EXISTS (SELECT FROM events e WHERE (e.id, e.accepted_at) = (k.event_id, k.accepted_at) AND e.erased_at IS NULL OFFSET 0)
         AND EXISTS (SELECT FROM endpoints p WHERE p.id = k.endpoint_id AND p.deleted_at IS NULL OFFSET 0) AS sendable
     FROM unnest($1::timestamptz[], $2::text[], $3::text[], $4::bigint[]) k(accepted_at, event_id, endpoint_id, version)
       LEFT JOIN LATERAL (SELECT * FROM deliveries d WHERE ${sameDelivery('d', 'k')} LIMIT 1) d ON true,
       LATERAL (SELECT max(sequence) AS sequence, max(sequence) FILTER (WHERE action <> 'recovered') AS decided
                FROM commands c
                WHERE ${sameDelivery('c', 'k')}
                  -- A recovery comes to nothing once its delivery has moved.
                  AND (action <> 'recovered' OR step IS NOT NULL OR c.seen = coalesce(d.sequence, 0))) asked`,
    [...keyColumns(keys), keys.map(({ version }) => version ?? null)],
  );

/** Stores commands, in their order, and wakes the owners. Gives the ids of those that were not there yet. */
export async function addCommands(
  database: Queryable,
  action: CommandAction,
  deliveries: readonly SeenDelivery[],
  jobId?: string,
): Promise<number[]> {
  if (deliveries.length === 0) return [];
  const rows = await database.rows<{ id: number }>(
    `INSERT INTO commands (accepted_at, event_id, endpoint_id, seen, sequence, action, job_id)
     SELECT *, $6, $7 FROM unnest($1::timestamptz[], $2::text[], $3::text[], $4::bigint[], $5::bigint[])
     ON CONFLICT DO NOTHING RETURNING id`,
    [
      ...keyColumns(deliveries),
      deliveries.map(({ seen }) => seen),
      deliveries.map(({ seen }) => sequenceAfter(action, seen)),
      action,
      jobId,
    ],
  );
  await database.rows('NOTIFY commands');
  return rows.map(({ id }) => id);
}

/**
 * A delivery that waits in Kafka cannot be taken back. This tells every delivery process, through the settings, which
 * ones must not be sent unchecked. The mark is compared with the events' own times, so clocks may differ.
 */
export async function markWithdrawn(
  database: Queryable,
  deliveries: readonly Pick<DeliveryKey, 'endpoint_id' | 'accepted_at'>[],
): Promise<void> {
  if (deliveries.length === 0) return;
  // It is raised to the present at least, so that a bulk job changes the settings once and not at every step.
  await database.rows(
    `WITH marks AS (SELECT id, max(through) AS through FROM unnest($1::text[], $2::float8[]) m(id, through) GROUP BY id),
     locked AS MATERIALIZED (
       SELECT id, through FROM endpoints JOIN marks USING (id) WHERE withdrawn_through < through
       ORDER BY id FOR NO KEY UPDATE OF endpoints)
     UPDATE endpoints p SET withdrawn_through = greatest(through, ${millisecondsOf('now()')}) FROM locked
     WHERE p.id = locked.id AND (SELECT count(*) FROM locked) > 0`,
    [deliveries.map(({ endpoint_id }) => endpoint_id), deliveries.map(({ accepted_at }) => accepted_at.getTime())],
  );
}

function isReplayable({ status, seen, sendable }: Target): boolean {
  return sendable && (status ? status !== 'pending' && status !== 'held' : !isOpen(seen));
}

const isCancellable = ({ seen }: Target): boolean => seen < endSequence(seen, 'cancelled');

/**
 * Asks for a replay or an end of those deliveries that it can apply to, and gives the ids of the commands.
 * A replay passes over what is waiting to be sent anyway, erased events and deleted endpoints.
 */
export async function issueCommands(
  transaction: Queryable,
  action: Exclude<CommandAction, 'recovered' | 'backfill'>,
  keys: readonly WantedDelivery[],
  jobId?: string,
): Promise<number[]> {
  await transaction.rows(`SELECT pg_advisory_xact_lock_shared(${RECOVERY_LOCK})`);
  const targets = (await readTargets(transaction, keys))
    .filter(({ version, decided }) => version === null || !isOvertaken(version, decided))
    .filter(action === 'replay' ? isReplayable : isCancellable);
  await markWithdrawn(transaction, action === 'replay' ? targets.filter(({ seen }) => isOpen(seen)) : targets);
  return addCommands(transaction, action, targets, jobId);
}

/** Asks for a new run of the deliveries that `findLost` gives, and gives their number. No other command comes between. */
export async function issueRecoveries(
  transaction: Queryable,
  findLost: () => Promise<SeenDelivery[]>,
): Promise<number> {
  await transaction.rows(`SELECT pg_advisory_xact_lock(${RECOVERY_LOCK})`);
  const lost = await findLost();
  await addCommands(transaction, 'recovered', lost);
  return lost.length;
}
