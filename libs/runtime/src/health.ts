import type { IncomingMessage, ServerResponse } from 'node:http';
import { answerMetrics } from './telemetry.js';

/** Gives the reason why its part cannot work right now, or nothing. */
export type ReadinessCheck = () => string | undefined;

const checks = new Set<ReadinessCheck>();

/** Adds a check to this process's readiness, and gives the function that takes it away. */
export function addReadinessCheck(check: ReadinessCheck): () => void {
  checks.add(check);
  return () => checks.delete(check);
}

export const readinessFaults = (): string[] => [...checks].flatMap((check) => check() ?? []);

/** Answers a request for `/healthz`, `/readyz` or `/metrics`, and says whether it was one. */
export function answerOps(request: IncomingMessage, response: ServerResponse): boolean {
  const path = request.url?.split('?')[0];
  if (path === '/metrics') answerMetrics(request, response);
  else if (path === '/healthz' || path === '/readyz') {
    const faults = path === '/readyz' ? readinessFaults() : [];
    response.statusCode = faults.length > 0 ? 503 : 200;
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify(faults.length > 0 ? { status: 'not_ready', faults } : { status: 'ok' }));
  } else return false;
  return true;
}
