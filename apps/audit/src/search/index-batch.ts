import { setImmediate as nextTurn } from 'node:timers/promises';
import { dataIn } from '#contracts';
import { hashData, hashEntityId, hashOf, Postings, typeFiltersTaking } from '#database';
import type { Extent } from './merging.js';

/** Few events have more terms for their size, so their list seldom has to grow. */
const BYTES_PER_TERM = 40;
/** After this many bytes the event loop has a turn, so that Postgres is never kept waiting for the log's next rows. */
const BYTES_PER_TURN = 64 << 10;

export interface UnindexedEvent {
  seq: number;
  /** In milliseconds. */
  accepted: number;
  /** Its type, store, source (empty if it has none) and endpoints, with spaces between them. */
  route: string;
  /** Null where the event stands for itself. */
  entity_id: string | null;
  body: Buffer;
}

export interface IndexBatch extends Extent {
  postings: Postings;
}

function hashRoute(route: string): number[] {
  const [type, store, source, ...endpoints] = route.split(' ') as [string, string, string, ...string[]];
  return [
    ...typeFiltersTaking(type).map((pattern) => hashOf('type', pattern)),
    hashOf('store', store),
    ...(source ? [hashOf('source', source)] : []),
    ...endpoints.filter(Boolean).map((id) => hashOf('endpoint', id)),
  ];
}

/** All that some events, in the order of the log, can be searched and filtered by. */
export async function batchOf(events: readonly UnindexedEvent[]): Promise<IndexBatch> {
  const postings = new Postings(Math.ceil(events.reduce((bytes, { body }) => bytes + body.length, 0) / BYTES_PER_TERM));
  const routes = new Map<string, number[]>();
  let [first_accepted, last_accepted] = [Infinity, 0];
  let bytesInTurn = 0;
  for (const { seq, accepted, route, entity_id, body } of events) {
    if (bytesInTurn > BYTES_PER_TURN) {
      await nextTurn();
      bytesInTurn = 0;
    }
    bytesInTurn += body.length;
    const add = (hash: number) => postings.add(hash, seq);
    let hashes = routes.get(route);
    if (!hashes) {
      hashes = hashRoute(route);
      routes.set(route, hashes);
    }
    hashes.forEach(add);
    if (entity_id !== null) hashEntityId(entity_id, add);
    hashData(dataIn(body), add);
    first_accepted = Math.min(first_accepted, accepted);
    last_accepted = Math.max(last_accepted, accepted);
  }
  const [first_seq, last_seq] = [events[0]!.seq, events.at(-1)!.seq];
  return { first_seq, last_seq, first_accepted, last_accepted, size: postings.size, postings };
}
