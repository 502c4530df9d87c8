import { elementsAt, membersAt, valueAt } from '#contracts';

/** The inbox record with another store in each event that named `from`. Every other byte stays. */
export function withStore(record: Buffer, from: string, to: string): Buffer {
  const text = record.toString().trim();
  const events = text.startsWith('[') ? elementsAt(text) : [valueAt(text)];
  const spans = events.flatMap(({ start }) =>
    membersAt(text, start).filter(({ name }) => name.toLowerCase().replace(/[\s_-]/g, '') === 'storeid'),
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
