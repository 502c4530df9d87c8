import { STATUS_CODES } from 'node:http';
import { GuessLimiter } from './guess-limiter.js';

export const PROBLEM_CONTENT_TYPE = 'application/problem+json';

/** An error as ingest and the API answer it, after RFC 9457. Its `title` follows from its status. */
export interface ProblemDetails {
  type?: string;
  status: number;
  /** A short cause that a program can rely on, such as `invalid_field`. */
  code: string;
  detail: string;
  field?: string;
  errors?: readonly { field: string; message: string }[];
}

/** The body of an error's answer, and the headers that its status calls for. */
export function writeProblem({ type, status, code, detail, field, errors }: ProblemDetails) {
  const headers: Record<string, string> = {};
  // A shop signs its messages, and has no bearer key to send.
  if (status === 401 && code !== 'bad_signature') headers['www-authenticate'] = 'Bearer';
  if (status === 429) headers['retry-after'] = String(GuessLimiter.windowSeconds);
  return { headers, body: JSON.stringify({ type, title: STATUS_CODES[status], status, code, detail, field, errors }) };
}
