// What a form sends when it is saved.

/** Stands for a stored secret, or to a viewer for a personal value. Sent back, it keeps the secret. */
export const MASK = '***';

/** An address decides where the stored secrets go, so they all count as one. */
const SECRET_FIELDS = ['url', 'api_url', 'load_url', 'secret', 'headers', 'auth', 'tls', 'credentials'];

/** With all of these empty an endpoint gets every store's events, so two users must not each empty a part. */
const SCOPE_FIELDS = ['store_ids', 'account_ids', 'partner_id'];

/** Only what the user has changed, so that the API's defaults apply and another's edit is not undone. */
export const changed = <Fields extends object>(now: Fields, before: Fields) =>
  Object.fromEntries(
    Object.entries(now).filter(
      ([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name as keyof Fields]),
    ),
  ) as Partial<Fields>;

/** Has the API refuse `changes` if someone else has changed one of the same fields since the form was filled from `seen`. */
export function unlessChanged<Changes extends object>(changes: Changes, seen: object) {
  const names = Object.keys(changes);
  if (names.some((name) => SECRET_FIELDS.includes(name))) names.push('secrets_changed_at', 'api_url');
  if (names.some((name) => SCOPE_FIELDS.includes(name))) names.push(...SCOPE_FIELDS);
  return { ...changes, expected: Object.fromEntries(Object.entries(seen).filter(([name]) => names.includes(name))) };
}

function originOf(url: string | null): string | undefined {
  try {
    const { origin, protocol, host, searchParams } = new URL(url ?? '');
    // The URL of a queue or a folder has no origin of its own. Further Kafka brokers get the credentials too.
    return origin === 'null' ? [protocol, host, ...searchParams.getAll('broker').sort()].join().toLowerCase() : origin;
  } catch {
    return undefined;
  }
}

/** Whether a typed address lies on none of the origins for which the stored credentials were given. */
export function changesOrigin(typed: string, ...stored: (string | null)[]): boolean {
  const origin = originOf(typed);
  return origin !== undefined && !stored.map(originOf).includes(origin);
}
