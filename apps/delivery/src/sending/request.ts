import { hash } from 'node:crypto';
import type { EventRef } from '#contracts';

const OPEN = Buffer.from('{"events":[');
const COMMA = Buffer.from(',');
const CLOSE = Buffer.from(']}');

export const BATCH_FRAME_BYTES = OPEN.length + CLOSE.length;

/** The id and body of a request that carries several events. The same events always get the same id. */
export function batchOf(events: readonly EventRef[], bodies: readonly Buffer[]): { id: string; body: Buffer } {
  return {
    id: `batch_${hash('sha256', events.map(({ id }) => id).join()).slice(0, 24)}`,
    body: Buffer.concat([OPEN, ...bodies.flatMap((body) => [COMMA, body]).slice(1), CLOSE]),
  };
}
