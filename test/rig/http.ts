export interface Reply {
  status: number;
  headers: Record<string, string>;
  text: string;
  /** The parsed text, if it is JSON. */
  body: ReturnType<typeof JSON.parse>;
}

/** Sends an object as JSON, and text or bytes as they are. A null token sends no Authorization. */
export async function call(
  method: string,
  url: string,
  body: unknown,
  token: string | null,
  headers: Record<string, string> = {},
): Promise<Reply> {
  const all = new Headers(headers);
  if (body !== undefined && !all.has('content-type')) all.set('content-type', 'application/json');
  if (token && !all.has('authorization')) all.set('authorization', `Bearer ${token}`);
  const raw = body === undefined || typeof body === 'string' || Buffer.isBuffer(body);
  const response = await fetch(url, { method, headers: all, body: raw ? body : JSON.stringify(body) });
  const text = await response.text();
  const isJson = text !== '' && /[/+]json\b/.test(response.headers.get('content-type') ?? '');
  return {
    status: response.status,
    headers: Object.fromEntries(response.headers),
    text,
    body: isJson ? JSON.parse(text) : undefined,
  };
}
