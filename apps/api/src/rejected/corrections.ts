// Changes to a record that is resubmitted. They work on its text, so that `19.90` and 64-bit ids stay as written.
import { hash } from 'node:crypto';
import { elementsAt, membersAt, plainName, valueAt } from '#contracts';

/** The inbox record with another store in each event that named `from`. Every other byte stays. */
export function withStore(record: Buffer, from: string, to: string): Buffer {
  const text = record.toString().trim();
  const events = text.startsWith('[') ? elementsAt(text) : [valueAt(text)];
  // What is no object is left for ingest to refuse.
  const objects = events.filter(({ start }) => text[start] === '{');
  const spans = objects.flatMap(({ start }) =>
    membersAt(text, start).filter(({ name }) => plainName(name) === 'storeid'),
  );
  let result = '';
  let at = 0;
  for (const { value } of spans) {
    const written = text.slice(value.start, value.end);
    if ((written.startsWith('"') ? (JSON.parse(written) as string).trim() : written) !== from) continue;
    result += text.slice(at, value.start) + JSON.stringify(to);
    at = value.end;
  }
  return Buffer.from(result + text.slice(at));
}

/**
 * A conflict is kept as the envelope that ingest made of it. It needs a key of its own to become an event, and one
 * that only its repeats share. Ingest wrote `schema_version: 1` also where the publisher named none, and
 * naming one now would have its data checked.
 */
export function asNewEvent(envelope: Buffer): Buffer {
  const text = envelope.toString().trim();
  if (!text.startsWith('{')) return envelope;
  const members = membersAt(text)
    .map(({ name, value }) => `${JSON.stringify(name)}:${text.slice(value.start, value.end)}`)
    .filter((member) => member !== '"schema_version":1');
  const key = hash('sha256', members.filter((member) => /^"(id|entity_id|data)":/.test(member)).join());
  return Buffer.from(`{${[`"idempotency_key":"${key}"`, ...members].join()}}`);
}
