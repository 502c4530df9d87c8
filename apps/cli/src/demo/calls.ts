import { setTimeout as sleep } from 'node:timers/promises';
import { SetupError } from '../setup.js';

const TIMEOUT_MS = 60_000;

export async function callJson<Reply>(method: string, url: string, token: string, body?: object): Promise<Reply> {
  const response = await fetch(url, {
    method,
    headers: { authorization: `Bearer ${token}`, ...(body && { 'content-type': 'application/json' }) },
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new SetupError(`${method} ${url} answered ${response.status}: ${await response.text()}`);
  return (await response.json()) as Reply;
}

/** Asks until there is an answer. */
export async function waitFor<Answer>(what: string, ask: () => Promise<Answer | undefined | false>): Promise<Answer> {
  for (const deadline = Date.now() + TIMEOUT_MS; Date.now() < deadline; await sleep(100)) {
    const answer = await ask();
    if (answer) return answer;
  }
  throw new SetupError(`The demo waited in vain for ${what}.`);
}
