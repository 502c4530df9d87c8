import type { ServerResponse } from 'node:http';
import { PROBLEM_CONTENT_TYPE, writeProblem } from '#runtime';
import type { Refusal } from '../events/refusal.js';
import { discardBody } from './discard.js';

/** Answers at once. If the client is still sending, the response ends once the rest of its body is discarded. */
export function answer(response: ServerResponse, status: number, json: string, type = 'application/json'): void {
  response.writeHead(status, ['content-type', type, 'content-length', String(Buffer.byteLength(json))]);
  const { req: request } = response;
  if (request.complete || request.destroyed) return void response.end(json);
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
