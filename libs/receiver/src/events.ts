import { elementsAt, spanOf, type Envelope } from '#contracts';

export interface ReceivedEvent {
  envelope: Envelope;
  /** The envelope as it was written, for numbers that JSON.parse would round. */
  text: string;
}

function eventOf(text: string): ReceivedEvent {
  const envelope = JSON.parse(text) as Envelope | null;
  if (typeof envelope?.id !== 'string' || typeof envelope.type !== 'string' || isNaN(Date.parse(envelope.created_at)))
    throw new SyntaxError('an event needs an id, a type and a created_at');
  return { envelope, text };
}

/** The events of the list `member`, in JSON text that is known to parse. */
export const eventsAt = (text: string, member: string): ReceivedEvent[] =>
  elementsAt(text, spanOf(text, [member])!.start).map(({ start, end }) => eventOf(text.slice(start, end)));

/** The events of a verified body: one, or all of a batch. Throws a SyntaxError for anything else. */
export function eventsIn(body: Uint8Array | string): ReceivedEvent[] {
  const text = typeof body === 'string' ? body : new TextDecoder().decode(body);
  const parsed = JSON.parse(text) as { events?: unknown } | null;
  return Array.isArray(parsed?.events) ? eventsAt(text, 'events') : [eventOf(text)];
}
