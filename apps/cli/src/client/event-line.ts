import { spanOf } from '#contracts';
import type { ReceivedEvent } from '#receiver';
import { oneLine, print } from './output.js';

/** Prints an event on one line, with every number and escape of its data as it was written. */
export function printEvent({ envelope, text }: ReceivedEvent, json = false): void {
  if (json) return print(oneLine(text));
  const data = spanOf(text, ['data']);
  const { created_at, id, type, store_id } = envelope;
  print([created_at, id, type, store_id, data && oneLine(text.slice(data.start, data.end))].join('  '));
}
