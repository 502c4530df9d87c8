import type { ServerResponse } from 'node:http';
import { PROBLEM_CONTENT_TYPE, writeProblem } from '#runtime';
import type { Refusal } from '../events/refusal.js';
import { discardBody } from './discard.js';

/** Longer than the idle timeout of common load balancers, so that they are the ones to close. */
export const KEEP_ALIVE_SECONDS = 75;
/** Node sends this header only with its own `keepAliveTimeout`, which the server does not use. */
const KEEP_ALIVE = `timeout=${KEEP_ALIVE_SECONDS}`;

/** Answers at once. If the client is still sending, the response ends once the rest of its body is discarded. */
export function answer(response: ServerResponse, status: number, json: string, type = 'application/json'): void {
  const length = String(Buffer.byteLength(json));
  response.writeHead(status, ['content-type', type, 'content-length', length, 'keep-alive', KEEP_ALIVE]);
  const { req: request } = response;
  // Ending it in a microtask lets all requests that waited for one write to Kafka build their headers first, and then send.
  if (request.complete || request.destroyed) return void Promise.resolve().then(() => response.end(json));
  response.write(json);
  void discardBody(request).then(() => response.end());
}

export function answerRefusal(response: ServerResponse, { status, code, message, context }: Refusal): void {
  const { headers, body } = writeProblem({ type: 'about:blank', status, code, detail: message, field: context.field });
  if (status === 405) headers.allow = 'POST';
  if (status === 503) headers['retry-after'] = '1';
  for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
  answer(response, status, body, PROBLEM_CONTENT_TYPE);
}
