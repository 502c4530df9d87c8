import { hash } from 'node:crypto';
import { LIMITS, storableText, type Attempt, type Endpoint, type EventRef } from '#contracts';
import { joinRendered } from '#webhook';

const OPEN = Buffer.from('{"events":[');
const COMMA = Buffer.from(',');
const CLOSE = Buffer.from(']}');

export const BATCH_FRAME_BYTES = OPEN.length + CLOSE.length;

/** The id and body of a request that carries several events. The same events always get the same id. */
export function batchOf(
  { template }: Endpoint,
  events: readonly EventRef[],
  bodies: readonly Buffer[],
): { id: string; body: Buffer } {
  return {
    id: `batch_${hash('sha256', events.map(({ id }) => id).join()).slice(0, 24)}`,
    body: template
      ? joinRendered(template, bodies)
      : Buffer.concat([OPEN, ...bodies.flatMap((body) => [COMMA, body]).slice(1), CLOSE]),
  };
}

/** The most that a format puts between two parts: a line end. */
const JOINT_BYTES = 2;

/** How many of a batch's bodies fit into its `max_bytes`. A lane cannot know the size of a template's results. */
export function countFitting({ template, batch }: Endpoint, bodies: readonly Buffer[]): number {
  if (!template || !batch || bodies.length < 2) return bodies.length;
  let room = batch.max_bytes - joinRendered(template, []).length;
  for (const [index, { length }] of bodies.entries()) {
    room -= length + JOINT_BYTES;
    if (room < 0) return Math.max(1, index);
  }
  return bodies.length;
}

/** A batch mixes entities, so a queue keeps their order only if it keeps that of all batches. */
export const batchKeyOf = ({ id, ordering }: Endpoint, batchId: string): string => (ordering === 'none' ? batchId : id);

const CONTROL_CHARACTER = /[^\t\n\r -\uffff]/;

/** What the log keeps of a body that differs from its event. */
export function loggedBodyOf({ template }: Endpoint, body: Buffer): string {
  const text = body.toString('utf8', 0, LIMITS.loggedBodyBytes);
  if (!template || !CONTROL_CHARACTER.test(text)) return text;
  // In a record, a control character takes three times the room of any other character.
  return storableText(body.toString('utf8', 0, LIMITS.loggedBodyBytes / 3));
}

/** The step of every event in a batch repeats the list of its stores, so a longer list is left out. */
const MOST_LOGGED_STORES = 20;

export type LoggedBatch = Pick<Attempt, 'batch_size' | 'batch_store_ids'>;

/** What the log keeps of a batch. Its stores decide who may read the answer. */
export function describeBatch(events: readonly EventRef[]): LoggedBatch {
  const stores = [...new Set(events.map(({ store_id }) => store_id))];
  const isListed = events.length > 1 && stores.length <= MOST_LOGGED_STORES;
  return { batch_size: events.length, batch_store_ids: isListed ? stores : undefined };
}
