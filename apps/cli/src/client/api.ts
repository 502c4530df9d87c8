import { ApiError, Client } from '#client';
import { SetupError } from '../setup.js';

const PROBE_MS = 60_000;

/** An error whose message is all that the user needs. */
export const isForUser = (error: unknown): error is Error => error instanceof SetupError || error instanceof ApiError;

/** The API's client, with the few calls that its OpenAPI document does not have. */
export class Api extends Client {
  /** Any answer of a health check, a failure too. */
  async probe(path: '/healthz' | '/readyz'): Promise<{ response: Response; text: string }> {
    try {
      const response = await fetch(this.url + path, { redirect: 'manual', signal: AbortSignal.timeout(PROBE_MS) });
      return { response, text: await response.text() };
    } catch (error) {
      throw this.silence(error as Error);
    }
  }

  /** For the address of ingest. `body` is an array of events as JSON text. */
  publish(body: string): Promise<{ ids: string[] }> {
    return this.json('post', '/ingest/events', { body });
  }
}
